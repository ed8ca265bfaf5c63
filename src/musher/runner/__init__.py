"""Starts and supervises what the command line runs: a scenario in either simulator, a robot, or a stand-in base."""
