# What the gate lets one layer see in one time slice.
bool censored      # when true, the percepts hold only the time and the robot's own state
Percepts percepts
string situation
float64 gap        # metres along the lane to the first obstacle; infinite when it is clear
float32[] lane     # the next poses on the route, each as x, y, yaw and the seconds until it is reached
