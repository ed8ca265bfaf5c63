# A velocity that a layer wants, or that the gate has picked.
float64 time  # of the percepts behind it
string layer
string action  # one of the gate's CHOICE_ constants in Decision.msg, or empty when the layer has nothing to propose
float64 linear
float64 angular
Reason[] reasons
float32[] lane  # the way that it leads, as in View: the route, or an evasion
