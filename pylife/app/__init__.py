"""`pylife play`. Only `widgets` and `launch` know Textual; the rest is plain Python."""
