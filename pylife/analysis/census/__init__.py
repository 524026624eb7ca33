"""The soup census: `soups.py` runs it, and `result.py` holds what it found."""
