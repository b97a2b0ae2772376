"""Scattered values to a value anywhere. Coordinates are rows of (x, y) in any one unit of length."""
