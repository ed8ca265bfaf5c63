"""What joins the AgentSpeak engine to the robot: its program, percepts, actions and errands."""
