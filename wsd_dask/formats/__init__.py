"""Files to documents or instances, and results to files. One module a format."""
