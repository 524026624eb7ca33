"""Fixtures that run the real command."""

from terminal import command, install, terminal

__all__ = ["command", "install", "terminal"]
