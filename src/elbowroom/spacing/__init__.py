"""Laterals, the neighbour table that they make, and the measures read from it."""
