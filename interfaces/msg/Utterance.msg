float64 time  # on the robot's clock, or 0 if the speaker does not know it. A command that is 3 s old has expired
string id
string text
bool direct   # the text is a goal term, not words
string program  # the name of the program that sent it, or empty for the operator
bool doubtful   # the text is a transcript that may be wrong, so the robot asks before it moves
string order    # for a goal term: as in GoalRequest
