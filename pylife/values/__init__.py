"""Immutable values: patterns, rules, topologies and rasters."""
