"""The planning layer: finds a route for the whole footprint, and follows it."""
