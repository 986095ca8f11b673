"""The tests run the checked build of the compiled engine. `compiler/test_builds.py` tries those that users get."""

import os
import signal

os.environ.setdefault("FLEETREL_CHECK_BOUNDS", "1")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with Ctrl-C ignored
