"""Job files and scaling studies."""
