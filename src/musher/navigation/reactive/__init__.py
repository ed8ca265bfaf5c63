"""The reactive layer: brakes for what is close, and keeps to the lane."""
