"""Golly's rule files: finding, reading and writing them."""

# Before there were .rule files, a @TABLE or a @TREE was a file of its own.
SUFFIXES = ".rule", ".table", ".tree"
