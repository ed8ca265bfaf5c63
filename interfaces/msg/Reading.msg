# What one call of a plugin's percept or predicate gave.
string name
TermPart[] inputs  # a list of a predicate's inputs
TermPart[] values  # one term after another: a percept's beliefs, or the solutions that the agent took
bool complete      # it gave no more values than these
bool failed        # after those values
Problem problem
