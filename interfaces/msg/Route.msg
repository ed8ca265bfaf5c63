uint32 request_id
string state  # found, blocked or unreachable
string reason
Leg[] legs
