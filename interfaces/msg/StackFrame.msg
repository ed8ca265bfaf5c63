# One level of an intention's stack.
uint32 intention
string event
string file  # of the statement that is running
uint32 line
