# A goal sent to the Achieve action, or a request to cancel it, mirrored so that bags hold it.
float64 time
string id
string[] goals  # AgentSpeak terms, achieved in order
bool cancel
string order    # as in Achieve.action
string program  # the name of the program that sent it, or empty for the operator
