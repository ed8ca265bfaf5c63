"""Recording, reading, scoring and replaying rosbag2 bags."""
