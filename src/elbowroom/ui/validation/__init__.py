"""The tabs of the Validation page."""
