"""No sensor is believed alone: each check holds one account of the robot's motion against another."""
