float64 time
uint32 number   # counts from 1, since the agent started
string goal_id  # of the command that it serves, or empty for a mission's
