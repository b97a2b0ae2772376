"""Basins whose truth is known: the demo, and the ground that tests and benchmarks stand on."""
