"""What every other folder builds on: messages, components, geometry, the robot's profile, and files."""
