"""Several robots: beacons, right of way, and messages between their agents."""
