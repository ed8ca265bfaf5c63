# Metres and radians in the map frame; yaw runs counter-clockwise from east.
float64 x
float64 y
float64 yaw
