# A halt that is in force.
string STOP=stop        # holds the wheels, and has ended what the robot was doing
string PAUSE=pause      # holds the wheels; the errand waits
string MISSION=mission  # holds only the agent's own mission, until `resume`

float64 time    # only what is given later can lift it
string kind
string program  # who may lift it with a goal, beside the operator: a program's name, * for any, or empty for none
Reason reason
