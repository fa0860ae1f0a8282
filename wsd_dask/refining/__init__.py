"""Learning from a user's corrections to discovered senses."""
