"""Saving, loading and applying a model of either kind."""
