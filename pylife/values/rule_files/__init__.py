"""Golly's .rule files: finding, reading and writing them."""
