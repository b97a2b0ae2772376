"""Electrofacies: classes of rock told apart by their logs."""
