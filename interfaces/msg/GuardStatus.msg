# The guard's interlocks, sent when one changes.
float64 time
bool armed
bool estop      # it is pressed
string paused   # why the errand is held until the operator resumes it, or empty
string inside   # what the footprint overlaps, or empty
string trouble  # why the sensors cannot be trusted, or how pose and odom disagree; or empty
