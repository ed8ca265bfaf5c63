float64 time
string id       # of the utterance
string text
string outcome  # empty for an acknowledgement; then achieved, refused, failed, cancelled, answered or unclear
string by       # grammar, model or direct
string[] goals
string[] evidence  # what an answer rests on, from the trace
