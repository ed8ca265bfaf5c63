# A robot's part in the joint plans, as its cooperation component hands it down.
float64 time
string[] conflicts
string[] after      # it keeps off these robots' ways
string[] unsettled  # and off these, until a joint plan says who goes first
Point2D[] refuge    # none, or the one place that it must drive to, to make way
