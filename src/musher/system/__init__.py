"""The components, the graph that wires them, and scenarios."""
