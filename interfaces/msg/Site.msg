# What the robot is told about where it works. The guard owns it.
uint32 version    # rises with every change
Point2D[] bounds  # the south-west and north-east corners, or none
Zone[] zones
Place[] places
Zone[] walls      # the occupied cells of its map
