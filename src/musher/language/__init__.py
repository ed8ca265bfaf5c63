"""Words to goals, and the trace to answers. Nothing here can move the robot or write a belief."""
