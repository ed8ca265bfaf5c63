# The halts in force, as the agent knows them. A restarted guard takes them up.
Halt[] halts
