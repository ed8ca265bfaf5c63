# How the navigator is getting on with a motion.
string PLANNING=planning
string MOVING=moving
string ARRIVED=arrived
string BLOCKED=blocked          # by what the lidar sees
string UNREACHABLE=unreachable  # by the site

float64 time
uint32 motion_id
string state
float64 remaining  # metres along the route
Reason[] reasons
