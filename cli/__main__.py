"""Lets `python -m twentyone.cli` stand in for the `twentyone` command."""

import sys

from .app import main

sys.exit(main())
