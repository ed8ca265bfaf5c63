# Traffic in a simulation; its true pose is on traffic/NAME/ground_truth.
string name
float64 length
float64 width
