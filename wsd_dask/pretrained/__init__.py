"""Pretrained language models as encoders. Only this package knows torch and transformers."""
