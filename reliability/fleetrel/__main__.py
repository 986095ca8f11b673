"""`python -m fleetrel` is the `fleetrel` command."""

import sys

from fleetrel.cli import main

if __name__ == "__main__":
    sys.exit(main())
