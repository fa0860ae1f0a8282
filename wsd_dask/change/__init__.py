"""Which words changed: comparing the shares of their senses between groups of documents."""
