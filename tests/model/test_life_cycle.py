"""The page on the architecture shows the life cycle as it is."""

import inspect
import re

from fleetrel.model import life_cycle
from support import ROOT


def test_the_excerpt_in_the_manual_is_the_source():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert re.search(r"```python3\n(.*?)```", page, re.DOTALL)[1] in inspect.getsource(life_cycle)
