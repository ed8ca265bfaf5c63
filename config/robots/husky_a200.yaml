# Clearpath Husky A200. Metres, seconds and radians.
format: 1
length: 0.990
width: 0.670
max_linear: 1.0
max_angular: 1.0
max_reverse: 0.25          # the lidar cannot see behind
linear_acceleration: 1.0   # also for braking
angular_acceleration: 1.0
command_timeout: 0.5       # the base holds its last command this long
latency: 0.1               # from a scan to the wheels
pose_error: 0.05           # the most that the localiser may be wrong
lidar: {x: 0, y: 0, yaw: 0, height: 0.45, field_of_view: 4.71238898, rays: 541, range_min: 0.06, range_max: 30}
