"""One module for each node: it reads the inbox, calls the logic, and records the decision."""
