# A goal for which an effect was asked. Sent before the first request, and again when it changes.
float64 time
uint32 id  # from 1, since the agent started
TermPart[] term
string state  # running, achieved, failed or dropped
bool suspended
string error
string message
