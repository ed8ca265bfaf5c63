"""Drivers' messages to checked readings, and where the robot is."""
