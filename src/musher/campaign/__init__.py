"""Campaigns: many seeded episodes, each judged by something that shares no code with the robot."""
