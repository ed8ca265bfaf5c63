float64 time
string id       # of the utterance
string text
string outcome  # empty for an acknowledgement; then achieved, partial, refused, failed, cancelled, answered or unclear
string by       # grammar, model or direct
string[] goals
string[] evidence  # what an answer rests on, from the trace
uint32 pictures    # how many the command took; each is on `pictures`, with this id as its goal_id
