"""Senses without labels: one EM driver, its models, and the choice of how many senses."""
