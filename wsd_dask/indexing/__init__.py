"""Shards to token ids, vocabulary, idf and co-occurrence."""
