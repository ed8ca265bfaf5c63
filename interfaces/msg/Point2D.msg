# Metres in the map frame.
float64 x
float64 y
