"""Rule, with its notations, its kinds and its files."""
