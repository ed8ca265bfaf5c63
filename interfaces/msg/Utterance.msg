float64 time  # 0 when the speaker does not know the robot's time
string id
string text
bool direct   # the text is a goal term, not words
