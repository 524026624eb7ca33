"""The lab of `pylife play`, with no user interface: `terminal` is its front end."""
