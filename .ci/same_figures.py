"""Runs the main jobs on this Python and on another platform's, and fails unless they give the same figures.

Maths libraries differ in their last digit. In a run of decades that can move an event by a tenth of a millisecond, and
so change the order of two. An estimate may therefore differ by a small share of its interval.

Usage: python .ci/same_figures.py OTHER_PYTHON
"""

import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
README_JOB = re.search(r"Scripts\\fleetrel (.+)", (ROOT / "README.md").read_text(encoding="utf-8"))[1]
JOBS = [
    README_JOB,
    "compare scenarios/city-bus-depot.yaml --jobs 2 --replications 40",
    "compare scenarios/delivery-vans.yaml --jobs 2 --replications 4 --engine simpy",  # in worker processes
    "fit scenarios/records/lives.xlsx --life km --failed failed --by element --report fit.xlsx",
]
FAR_AHEAD = ("later_differences", "usage")  # of the look-ahead: rare events, and figures with no interval
SHARE_OF_INTERVAL = 0.1
ROUNDING = 1e-5  # a fit's search stops about this near its peak


def figures_of(python, job):
    """Each value that a job prints as JSON, with its slack, by its path."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "scenarios", Path(folder, "scenarios"))
        command = [python, "-m", "fleetrel", *job.split(), "--json"]
        printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, timeout=600).stdout
        for report in re.findall(r"--report (\S+)", job):
            if not Path(folder, report).is_file():
                sys.exit(f"{python} didn't write {report}")
    return dict(leaves({key: found for key, found in json.loads(printed).items() if key not in FAR_AHEAD}))


def leaves(node, path="", slack=0.0):
    if isinstance(node, dict) and all(isinstance(node.get(end), float) for end in ("low", "high")):
        slack = SHARE_OF_INTERVAL * (node["high"] - node["low"])
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(item, f"{path}/{key}", slack)
    else:
        yield path, (node, slack)


def agree(ours, theirs, slack=0.0):
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=ROUNDING, abs_tol=slack + 1e-6)
    return ours == theirs


def main(other_python):
    for job in JOBS:
        here, there = figures_of(sys.executable, job), figures_of(other_python, job)
        wrong, near = [f"{path}: only on one" for path in here.keys() ^ there.keys()], 0
        for path in sorted(here.keys() & there.keys()):
            (ours, slack), (theirs, _) = here[path], there[path]
            near += not agree(ours, theirs)
            if not agree(ours, theirs, slack):
                wrong.append(f"{path}: {ours} here, {theirs} there")
        if wrong:
            sys.exit("\n".join([f"fleetrel {job}", *wrong]))
        print(f"fleetrel {job}: {len(here):,} values agree, {near} of them only within their slack", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
