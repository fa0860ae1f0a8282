"""Senses from labels: features, classifiers and N-gram mining."""
