# The answer to a RouteRequest.
string FOUND=found
string BLOCKED=blocked          # by what the lidar sees
string UNREACHABLE=unreachable  # by the site

uint32 request_id
string state
Reason[] reasons  # why there is no route, or why it is not straight
Leg[] legs
bool hopeful  # it crosses obstacles that have not been seen since the motion began, as no other way is left
