"""What is around the robot: a map of obstacles, and tracks of what moves."""
