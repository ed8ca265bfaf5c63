# A speech act between the cooperation components of a fleet, on which of two robots goes first.
float64 time
string sender
string receiver
string says    # demand, propose, reject, modify, accept, command or inform
string first
string second
float64 price  # metres of making way: the most that is asked of the second, or in a reject what it would take
