"""From a corpus and some words to a model of their senses."""
