# Asks the guard to pause or resume (on holds), or to arm or disarm (mirrored from its services onto arming).
float64 time
string id  # the guard's answer is the decision with this goal_id
string to
string source
