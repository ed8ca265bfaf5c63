# The readings of one step of the agent, in order.
float64 time
Reading[] items
