"""Turning rasters into text and colours: helpers for the authors of renderers."""
