# Halts the robot until `resume`, or until a later goal is accepted.
float64 time
string source
string program  # the name of the program that sent it, or empty for the operator
