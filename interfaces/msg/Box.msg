# An obstacle in a simulation, present from one time until another.
Pose2D pose
float64 length
float64 width
float64 appears
float64 vanishes
