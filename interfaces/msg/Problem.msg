# Why something outside the agent failed, as a failure plan sees it.
string error  # the id in error(Id)
string message
TermPart[] annotations  # a list of any further ones
