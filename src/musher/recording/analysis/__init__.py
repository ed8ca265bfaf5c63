"""What a run or a bag shows: its result, its timeline and its pictures."""
