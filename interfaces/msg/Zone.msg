# A forbidden area: a circle (one point and a radius) or a polygon (its corners, and radius 0).
string name
Point2D[] points
float64 radius
