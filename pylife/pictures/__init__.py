"""Filming a run, and painting the film as images or a web page."""
