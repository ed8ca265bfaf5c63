# The plan that asked for an effect.
string label
string file
uint32 line
string text
string context  # with the values that its variables had
string source   # who supplied the plan
