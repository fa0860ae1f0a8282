"""Pseudowords and metrics."""
