"""Runs the main jobs on this Python and on another platform's, and fails unless they give the same figures.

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
JOBS = {  # each with the share by which a figure may differ
    README_JOB: 1e-9,
    "compare scenarios/city-bus-depot.yaml --jobs 2": 1e-9,
    "compare scenarios/delivery-vans.yaml --jobs 2 --engine simpy --replications 8": 1e-9,  # in worker processes
    "fit scenarios/records/lives.xlsx --life km --failed failed --by element --report fit.xlsx": 1e-5,  # by a search
}


def figures_of(python, job):
    """Each value that a job prints as JSON, by its path."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "scenarios", Path(folder, "scenarios"))
        command = [python, "-m", "fleetrel", *job.split(), "--json"]
        printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, timeout=600).stdout
        for report in re.findall(r"--report (\S+)", job):
            if not Path(folder, report).is_file():
                sys.exit(f"{python} didn't write {report}")
    return dict(leaves(json.loads(printed)))


def leaves(node, path=""):
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, node


def agree(ours, theirs, tolerance):
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=1e-6)
    return ours == theirs


def main(other_python):
    for job, tolerance in JOBS.items():
        ours, theirs = figures_of(sys.executable, job), figures_of(other_python, job)
        pairs = {path: (ours.get(path), theirs.get(path)) for path in ours | theirs}
        wrong = [
            f"{path}: {pair[0]} here, {pair[1]} there" for path, pair in pairs.items() if not agree(*pair, tolerance)
        ]
        if wrong:
            sys.exit("\n".join([f"fleetrel {job}", *wrong]))
        print(f"fleetrel {job}: all {len(pairs):,} values agree", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
