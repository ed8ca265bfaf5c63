"""Words to goals. Nothing here can move the robot or write a belief."""
