"""`python -m pylife`."""

from pylife.cli import main

main()
