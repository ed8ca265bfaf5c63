uint32 request_id
string state  # found, blocked or unreachable
string reason  # why there is no route, or why it is not straight
Leg[] legs
bool hopeful  # it crosses obstacles that have not been seen since the motion began, as no other way is left
