# A small car, for the reference drive of `musher experiment drive`. Metres, seconds and radians.
format: 1
length: 4.2
width: 1.8
max_linear: 10
max_angular: 0.8
max_reverse: 2
linear_acceleration: 4
angular_acceleration: 1.5
lateral_acceleration: 4
lidar: {x: 2.1, range_max: 120}
