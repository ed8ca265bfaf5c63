# What a robot tells its fleet ten times a second: where it is, and where it means to go.
float64 time
string name
Pose2D pose
float64 linear
float64 angular
float64 length
float64 width
string state        # driving, making_way, idle (it has no way to go, and can make way) or fixed (it cannot)
float32[] way       # x, y, x, y, ... in the map frame, from where it is
string[] conflicts  # the robots whose ways meet its own
string[] after      # those of them that it has agreed to let go first
