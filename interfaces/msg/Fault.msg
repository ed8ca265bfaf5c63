# A failure that a simulation injects.
float64 time
string name
float64 until
float64 linear
float64 angular
float64 dx
float64 dy
string node
float64 size  # a lying sensor's scale, or its delay in seconds
