"""A scenario in Gazebo: its world, and the processes that run it."""
