# Something that the lidar has seen move, as a box in the map frame.
uint32 id
Pose2D pose  # yaw is the direction of travel
float64 length
float64 width
float64 speed
