# A piece of route with constant curvature: a line (no turn), a pivot (no length) or an arc.
Pose2D start
float64 length  # negative in reverse
float64 turn
