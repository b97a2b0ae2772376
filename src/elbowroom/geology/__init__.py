"""From logs and control points to the rock at each lateral."""
