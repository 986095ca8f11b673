"""The command as a process: its imports, its console, its cache and Ctrl-C."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import fleetrel
from support import SCENARIOS, WEIBULL, one_part

PACKAGE = Path(fleetrel.__file__).parent


def python(*arguments, **environment):
    done = subprocess.run([sys.executable, *map(str, arguments)], env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize("arguments", [["--help"], ["check", SCENARIOS / "city-bus-depot.yaml"]])
def test_help_and_check_import_nothing_slow(arguments):
    imported = {
        line.rpartition("|")[2].strip()
        for line in python("-X", "importtime", "-m", "fleetrel", *arguments)[1].splitlines()
    }
    assert "cyclopts" in imported
    assert not imported & {"pandas", "numba", "matplotlib", "scipy.stats"}


@pytest.mark.parametrize(
    ("encoding", "name", "money"),
    [
        ("ascii", "Shchetka", "EUR"),
        ("cp1252", "Shchetka", "€"),
        ("cp437", "Shchetka", "EUR"),
        ("cp866", "Щетка", "EUR"),
    ],
)
def test_text_in_a_code_page_is_readable(encoding, name, money, tmp_path):
    part = {"life": WEIBULL, "failure_cost": 900, "new": {"price": 100}}
    strategies = {"Щетка": {"elements.part.replace_at": "400 h"}}
    file = one_part(part, "2 years", currency="€", strategies=strategies).write(tmp_path / "s.yaml")
    command = [sys.executable, "-m", "fleetrel", "compare", file, "--replications=30", "--engine=simpy", "--jobs=1"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True, check=True)
    text = done.stdout.decode(encoding)
    assert f'"{name}"' in text
    assert money in text
    assert {char for char in text if not char.isascii() or char in "\\?"} <= {*name, *money}
    rows = [line for line in text.splitlines() if line.lstrip().startswith((name, "baseline")) and "|" in line]
    assert rows[0].index("|") == rows[1].index("|")


@pytest.mark.slow
def test_a_changed_rule_is_compiled_afresh_and_an_unchanged_one_is_not(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "fleetrel", ignore=shutil.ignore_patterns("__pycache__"))
    command = [
        "-m",
        "fleetrel",
        "run",
        SCENARIOS / "one-pump.yaml",
        "--replications",
        "2",
        "--engine",
        "compiled",
        "--json",
    ]

    def run():
        out, err = python(*command, PYTHONPATH=str(tmp_path), PYTHONDONTWRITEBYTECODE="1")
        return json.loads(out)["metrics"]["failures"]["mean"], "Compiling" in err

    (failures, compiled), again = run(), run()
    assert (compiled, again) == (True, (failures, False))
    rules = tmp_path / "fleetrel" / "model" / "rules" / "failures.py"
    rules.write_bytes(rules.read_bytes().replace(b"account.failures += 1", b"account.failures += 2"))
    assert run() == (2 * failures, True)


# Ctrl-C comes once some replications are in, at whatever point of the work that happens to be.
ANNOUNCING = """
import contextlib, signal, sys
from fleetrel.cli import main, studies

@contextlib.contextmanager
def announce():
    yield lambda stage, done, total: done > 1 and total > 1000 and print("going", file=sys.stderr, flush=True)

studies.progress_bar = announce
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
sys.exit(main())
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it signals a process group, as a terminal does")
@pytest.mark.parametrize(("command", "engine"), [("run", "compiled"), ("run", "simpy"), ("compare", "compiled")])
def test_ctrl_c_keeps_a_partial_result_and_leaves_no_workers(command, engine, tmp_path):
    count = "100000" if (command, engine) == ("run", "compiled") else "5000"
    arguments = [
        command,
        SCENARIOS / "haul-trucks.yaml",
        "--replications",
        count,
        "--engine",
        engine,
        "--jobs",
        "2",
        "--json",
        "--out",
        tmp_path,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ANNOUNCING, *arguments], start_new_session=True, **pipes) as process:
        seen = 0
        while seen < 12:
            seen += "going" in (process.stderr.readline() or pytest.fail("it ended by itself"))
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "partial" in err
    assert "Traceback" not in err
    assert 1 < json.loads(out)["replications"] == fleetrel.open_result(tmp_path).about.replications < int(count)
    assert not list(tmp_path.glob(".*"))
    for _ in range(100):
        if not (left := living_in_group(process.pid)):
            break
        time.sleep(0.1)
    assert not left


def living_in_group(group):
    """The states of a group's processes, but for zombies. These options of `ps` are both Linux's and macOS's."""
    listed = subprocess.run(["ps", "-A", "-o", "pgid=", "-o", "stat="], capture_output=True, check=True).stdout
    return [state for its, state in map(bytes.split, listed.splitlines()) if int(its) == group and state[:1] != b"Z"]


def test_files_are_written_even_if_nobody_reads_the_output(tmp_path):
    command = ["run", SCENARIOS / "one-pump.yaml", "--replications", "2", "--out", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "fleetrel", *command], **pipes) as process:
        process.stdout.close()
        assert [line[:5] for line in process.stderr] == [b"Wrote"]
    assert fleetrel.open_result(tmp_path).about.replications == 2


# Ctrl-C comes as a library is imported, which passes it on or turns it into an error of its own.
INTERRUPTING = """
import runpy, sys

class Finder:
    def find_spec(self, name, *_):
        if name == "{library}":
            {raising}

sys.meta_path.insert(0, Finder())
runpy.run_module("fleetrel", run_name="__main__")
"""


@pytest.mark.parametrize("library", ["cyclopts", "numpy"])
@pytest.mark.parametrize("raising", ["raise KeyboardInterrupt", "raise ImportError from KeyboardInterrupt()"])
def test_ctrl_c_during_imports_gives_a_plain_message(library, raising):
    program = INTERRUPTING.format(library=library, raising=raising)
    done = subprocess.run([sys.executable, "-c", program, "check", SCENARIOS / "one-pump.yaml"], capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (130, b"Interrupted.")
