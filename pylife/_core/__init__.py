"""The one package that touches the C core."""
