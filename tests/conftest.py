"""The tests run the checked build of the compiled engine. `compiler/test_builds.py` tries those that users get."""

import os

os.environ.setdefault("FLEETREL_CHECK_BOUNDS", "1")
