# How a requested effect ended.
uint8 SUCCEEDED=0
uint8 FAILED=1
uint8 CANCEL_FAILED=2  # the attempt to cancel it went wrong
float64 time
uint32 id  # the request's
uint8 outcome
TermPart[] outputs  # a list, if it succeeded
Problem problem     # otherwise
