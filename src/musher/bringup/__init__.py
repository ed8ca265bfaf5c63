"""Before a robot drives: checking its files, its topics and its braking."""
