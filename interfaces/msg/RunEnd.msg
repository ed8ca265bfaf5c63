float64 time
bool timed_out
