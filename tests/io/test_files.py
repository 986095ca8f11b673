"""Nothing is replaced but fleetrel's own results, and those all or none."""

import errno
import os
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import fleetrel
from fleetrel import InputError
from fleetrel.cli import main, studies
from support import SCENARIOS, WEIBULL, one_part

FIRST_RELEASE = Path(__file__).parent.parent / "report" / "saved" / "format-1-folder.zip"
ROSTER = "vehicle,odometer (km)\nA,100\n"
posix = pytest.mark.skipif(os.name != "posix", reason="links and modes")


@pytest.fixture(scope="module")
def scenario():
    part = {"life": WEIBULL, "failure_cost": 9, "new": {"price": 1}}
    return one_part(part, strategies={"early": {"elements.part.replace_at": "500 h"}})


@pytest.fixture(scope="module")
def ran(scenario):
    return fleetrel.run(scenario, 3, engine="simpy")


@pytest.fixture(scope="module")
def fitted():
    return fleetrel.fit(pd.DataFrame({"km": [3, 5, 8, 9, 14]}), life="km")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder="."):
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


@pytest.mark.parametrize("name", ["a.html", "a.xlsx", "a.json", "a.yaml", "result.json", "vehicles.csv"])
def test_someone_elses_file_is_never_replaced(name, ran, scenario):
    Path(name).write_text("mine")
    write = {"a.html": ran.report, "a.xlsx": ran.report, "a.json": ran.save, "a.yaml": scenario.write}
    with pytest.raises(InputError, match=f"{name} already exists"):
        write[name](name) if name in write else ran.save(".")
    assert contents() == {name: b"mine"}


@pytest.mark.parametrize(
    "line",
    [
        "fit a.xlsx --life km --report a.xlsx",
        "fit summary.csv --life km --out .",
        "run v.yaml --out .",
        "compare v.yaml --report a.xlsx",
        "trace v.yaml --engine simpy --out .",
        "report saved --out saved",
        "report saved/result.json --out saved",
    ],
)
def test_a_command_refuses_to_write_over_its_input_before_it_simulates(line, ran, capsys, monkeypatch):
    pd.DataFrame({"km": [3, 5, 8]}).to_excel("a.xlsx", index=False)
    Path("summary.csv").write_text("km\n3\n5\n8\n")
    Path("vehicles.csv").write_text(ROSTER)
    Path("trace.csv").write_text(ROSTER)
    bus = "{roster: vehicles.csv, distance_per_day: 9 km}"
    Path("v.yaml").write_text(f"horizon: 9 days\nfleet: {{bus: {bus}}}\nelements: {{tyre: {{life: 50 km}}}}\n")
    ran.save("saved")
    before = contents()
    monkeypatch.setattr(studies, "progress_bar", lambda: pytest.fail("it began to simulate"))
    assert main(line.split()) == 2
    assert "write somewhere else" in capsys.readouterr().err
    assert contents() == before


def test_a_scenario_is_not_written_over_the_file_that_it_came_from(scenario):
    loaded = fleetrel.load(scenario.write("s.yaml"))
    assert scenario.write("s.yaml")  # the same again changes nothing
    with pytest.raises(InputError, match="already exists"):
        loaded.edit({"horizon": "5 h"}).write("s.yaml")


def test_a_result_that_was_read_as_input_is_kept(ran):
    ran.save("out")
    lives = fleetrel.fit("out/replications.csv", life="running_hours", law="exponential", decimal=".")
    with pytest.raises(InputError, match=r"replications\.csv was read as an input"):
        lives.save("out")


@pytest.mark.parametrize("name", ["r.html", "r.xlsx", "r.json"])
def test_its_own_file_is_replaced(name, ran, fitted):
    for result in (fitted, ran, fitted):
        before = contents()
        (result.save if name == "r.json" else result.report)(name)
        assert contents().keys() == {name}
        assert contents() != before


def test_a_trace_is_replaced():
    for seed in "12":
        assert main(["trace", str(SCENARIOS / "one-pump.yaml"), "--engine=simpy", "--seed", seed, "--out", "."]) == 0


def test_a_result_that_someone_has_edited_is_theirs(ran, fitted):
    page, book, table = fitted.report("r.html"), fitted.report("r.xlsx"), ran.save("out") / "costs.csv"
    page.write_bytes(page.read_bytes().replace(b"<main>", b"<main>For the board"))
    openpyxl.load_workbook(book).save(book)
    table.write_bytes(table.read_bytes() + b"my note\n")
    for write, path in ((ran.report, page), (ran.report, book), (ran.save, "out")):
        with pytest.raises(InputError, match="already exists"):
            write(path)
    assert contents(fitted.save("out"))["costs.csv"].endswith(b"my note\n")


def test_a_folder_holds_one_result_and_whatever_else_was_there(ran, fitted):
    (ran.save("out") / "roster.csv").write_bytes(ROSTER.encode())
    assert contents(fitted.save("out")) == contents(fitted.save("fresh")) | {"roster.csv": ROSTER.encode()}


def test_what_the_first_release_wrote_is_recognised(fitted):
    shutil.unpack_archive(FIRST_RELEASE, old := Path("old"))
    (old / "vehicles.csv").write_bytes(ROSTER.encode("utf-8-sig"))
    for name in ("report.html", "report.xlsx"):
        fitted.report(old / name).unlink()
    assert contents(fitted.save(old)) == contents(fitted.save("fresh")) | {"vehicles.csv": ROSTER.encode("utf-8-sig")}


@posix
def test_a_link_and_a_mode_are_kept(ran, fitted):
    real, link = fitted.save("real.json"), Path("link.json")
    real.chmod(0o600)
    link.symlink_to(real)
    ran.save(link)
    assert link.is_symlink()
    assert (fleetrel.open_result(real).about.replications, real.stat().st_mode & 0o777) == (3, 0o600)
    real.chmod(0o400)
    with pytest.raises(InputError, match="read-only"):
        fitted.save(link)


@pytest.mark.parametrize("trouble", [PermissionError(errno.EACCES, "Permission denied"), KeyboardInterrupt()])
@pytest.mark.parametrize("locked", ["vehicles.csv", "summary.csv", "result.json"])
def test_one_locked_file_leaves_all_as_they_were(locked, trouble, ran, fitted, monkeypatch):
    before, replace = contents(ran.save("out")), Path.replace

    def unless_locked(source, target):
        if locked in (source.name, target.name):
            raise trouble
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    with pytest.raises((InputError, KeyboardInterrupt)):
        fitted.save("out")
    assert contents("out") == before


@pytest.mark.skipif(os.name != "nt", reason="only Windows won't replace a file that is open")
@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("run PUMP --report r.html", "r.html"),
        ("compare PUMP --report r.xlsx", "r.xlsx"),
        ("run PUMP --out out", "out/result.json"),
        ("run PUMP --out out", "out/summary.csv"),
        ("compare PUMP --out out", "out/vehicles.csv"),  # which it would remove
        ("trace PUMP --engine simpy --out .", "trace.csv"),
    ],
)
def test_an_output_that_is_open_in_another_program_is_refused_before_the_run(line, held, ran, capsys, monkeypatch):
    pump = str(SCENARIOS / "one-pump.yaml")
    main(["trace", pump, "--engine=simpy", "--out", "."])
    ran.report("r.html"), ran.report("r.xlsx"), ran.save("out")
    before = contents()
    monkeypatch.setattr(studies, "progress_bar", lambda: pytest.fail("it began to simulate"))
    monkeypatch.setattr(fleetrel, "trace", lambda *_: pytest.fail("it began to simulate"))
    with Path(held).open("rb"):
        assert main([pump if word == "PUMP" else word for word in line.split()]) == 2
    assert f"{Path(held)}: it is open in another program" in capsys.readouterr().err
    assert contents() == before


def test_an_unwritable_folder_is_refused_at_the_first_try(ran, monkeypatch):
    tries = []

    def denied(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", denied)
        with pytest.raises(InputError, match="Permission denied"):
            ran.save("out")
    assert len(tries) == 1
