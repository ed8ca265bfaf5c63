"""The embedded simulator: every node and the physics in one process, without ROS."""
