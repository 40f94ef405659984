"""`python -m o2b_ref` is `o2b`."""

from .cli import main

main()
