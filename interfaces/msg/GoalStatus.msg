float64 time
string id
string outcome     # empty while it runs; then achieved, refused, failed or cancelled
string reason
float64 remaining  # metres along the route
string[] evidence  # at the end: the plan that gave the reason, and the beliefs behind it
string unapproved  # its sender's name, while it waits for the operator to approve that sender
uint32 pictures    # at the end: how many it took
