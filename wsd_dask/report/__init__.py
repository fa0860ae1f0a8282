"""Results as HTML pages, plots and terminal tables."""
