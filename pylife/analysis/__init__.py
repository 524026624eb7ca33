"""Questions about patterns: what one is, what it is made of, and what many of them become."""
