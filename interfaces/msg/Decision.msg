# One choice by one node, sent when the choice changes.
float64 time
string node
string choice      # what was decided
string rule        # the plan or rule that decided it
string reason      # in words that an operator can be told
string goal_id
string[] evidence  # what it rested on
string[] lost      # the options that were passed over
