# What the agent intends the robot to do now.
float64 time
uint32 id       # rises with every new motion
string kind     # rest, drive (to the target's x and y), straight (the same, without turning if it can) or face (its yaw)
Pose2D target
string goal_id  # the goal that it serves, or empty
bool hold       # keep finding the way, but do not take it yet
float64 pace    # the share of the top speed to keep under; 0 for no limit
bool evades     # at rest, get out of the way of traffic
