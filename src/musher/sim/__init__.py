"""The simulators: what they share, the embedded one, and the worlds and processes of Gazebo."""
