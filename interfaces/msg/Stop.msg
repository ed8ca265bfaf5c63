# Halts the robot until a later goal.
float64 time
string source
