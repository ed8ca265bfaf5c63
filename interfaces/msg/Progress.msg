# How the planning layer is getting on with a motion.
float64 time
uint32 motion_id
string state       # planning, moving, arrived, blocked (by what the lidar sees) or unreachable (by the site)
float64 remaining  # metres along the route
string reason
