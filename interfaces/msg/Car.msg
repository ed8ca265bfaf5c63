# Traffic in a simulation; its true pose is on traffic/NAME/ground_truth.
string name
float64 length
float64 width
float64 appears   # it is in the world from this time
float64 vanishes  # until this one; 0 for ever
