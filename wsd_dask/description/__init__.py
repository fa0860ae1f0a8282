"""Describing senses for people: a job on a model and a corpus, whatever the model's encoder."""
