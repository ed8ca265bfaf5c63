# A part of the site that the robot must keep off.
string FORBIDDEN_AREA=forbidden_area
string WALL=wall          # on the map
string UNKNOWN=unknown    # the map's unknown cells
string BOUNDS=bounds      # all past the site's bounds
string MAP_EDGE=map_edge  # all past the map's edge

string kind
string name  # of a forbidden area
