"""The compiled engine checks every index while the tests run."""

import os

os.environ.setdefault("FLEETREL_CHECK_BOUNDS", "1")
