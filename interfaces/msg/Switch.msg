# Asks the guard to pause or resume (on holds), or to arm or disarm (mirrored from its services onto arming).
# With `goal`, the agent says that it has accepted a movement goal which was given at this time.
float64 time
string id  # the guard's answer is the decision with this goal_id
string to
string source
string program  # the name of the program that sent it, or empty for the operator
