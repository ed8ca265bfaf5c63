float64 time
uint32 number   # of its request
string goal_id  # of the command that it serves, or empty for a mission's
Pose2D pose     # the robot's, in the map
uint8[] jpeg
string error    # why there is no picture, or empty
