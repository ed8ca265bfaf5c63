# Every lidar return that is remembered and has not been seen to go.
float64 time
float32[] points  # x, y, x, y, ... in the map frame
float32[] ages    # seconds since each was last seen
