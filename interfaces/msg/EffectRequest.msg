# The agent asks for an action on the world to be performed, or cancels one.
float64 time
uint32 id  # from 1, since the agent started
bool cancel
TermPart[] action  # as the plan called it
uint32 goal        # the ServedGoal that it is for, or 0
CallingPlan plan
