float64 time
uint32 id
Pose2D start
float64 lead      # metres that the robot will roll straight on before it can leave its course
Point2D goal
bool straight     # prefer backing up to turning round
Site site
Obstacles obstacles
float64 patience  # obstacles unseen for longer than this are tried again when no other way is left
