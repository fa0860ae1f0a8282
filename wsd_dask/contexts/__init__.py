"""Occurrences, their windows, and the encoders that turn a window into a vector."""
