# What the performer of an effect wants done with the goal that it serves.
uint8 DROP=0
uint8 SUSPEND=1
uint8 RESUME=2
uint8 WITHDRAW=3
float64 time
uint32 goal  # a ServedGoal's id
uint8 order
string message
string error
