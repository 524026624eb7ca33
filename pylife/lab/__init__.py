"""The lab of `pylife play`, with no user interface: `terminal` and `web` are its front ends."""
