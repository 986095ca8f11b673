"""The commands that simulate and report."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from cyclopts import Parameter

import fleetrel
from fleetrel.cli.options import Changes, Output, Simulation, Texts, Whole, share, varied
from fleetrel.cli.output import deliver, print_json, progress_bar, require_destinations
from fleetrel.errors import InputError
from fleetrel.io.files import require_new
from fleetrel.io.own_files import RESULT_FILE

Varied = Annotated[list[str], Parameter(json_list=False)]
_CHANGES, _SIMULATION, _OUTPUT = Changes(), Simulation(), Output()


def _study(study: Callable[..., Any], simulation: Simulation, output: Output, *subject: Any, **settings: Any) -> Any:
    """Check that the output can be written, and then run a `study` under a progress bar."""
    from fleetrel.report.saved import table_files

    require_destinations(output, table_files(get_type_hints(study)["return"]) if output.out else ())
    with progress_bar() as progress:
        return study(*subject, **settings, **simulation.arguments(), progress=progress)


def run(
    file: Path,
    /,
    *,
    metric: Texts = None,
    max_replications: Whole = None,
    changes: Changes = _CHANGES,
    simulation: Simulation = _SIMULATION,
    output: Output = _OUTPUT,
) -> bool:
    """Simulate a scenario, and print its availability and cost.

    Args:
        file: A scenario file.
        metric: What the precision applies to. Default: cost and unavailability, to 1%. May be repeated.
        max_replications: Stop here even if the precision isn't reached. Default: about a minute's work.
    """
    settings = {"metrics": metric or (), "max_replications": max_replications}
    scenario = changes.chosen(file)
    return deliver(_study(fleetrel.run, simulation, output, scenario, **settings), output)


def compare(
    file: Path,
    /,
    *others: Path,
    metric: str | None = None,
    minimize: str | None = None,
    maximize: str | None = None,
    subject_to: Texts = None,
    max_replications: Whole = None,
    changes: Changes = _CHANGES,
    simulation: Simulation = _SIMULATION,
    output: Output = _OUTPUT,
) -> bool:
    """Rank a file's strategies, or several files.

    Args:
        file: A scenario file. It is the baseline.
        others: More scenario files, to compare with it in place of its strategies.
        metric: What to rank by. Default: long_run_cost. For a contract that ends with the horizon, cost.
        minimize: In place of --metric: one of which less is better.
        maximize: Or one of which more is better.
        subject_to: A constraint, such as "availability >= 97%". May be repeated.
        max_replications: Stop here even if the ranking isn't settled.
    """
    if sum(map(bool, (minimize, maximize, metric))) > 1:
        raise InputError("give one of --metric, --minimize and --maximize")
    files = [file, *others]
    names = [path.stem for path in files]
    if len(set(names)) < len(names):
        names = [str(path) for path in files]
    subject = dict(zip(names, map(changes.chosen, files), strict=True)) if others else changes.load(file)
    settings = {
        "metric": metric or minimize or maximize,
        "maximize": bool(maximize) if minimize or maximize else None,
        "max_replications": max_replications,
        "strategies": changes.strategy,
        "subject_to": subject_to or (),
    }
    return deliver(_study(fleetrel.compare, simulation, output, subject, **settings), output)


def sweep(
    file: Path,
    /,
    *,
    vary: Varied,
    points: Whole = 7,
    against: Texts = None,
    metric: str | None = None,
    subject_to: Texts = None,
    changes: Changes = _CHANGES,
    simulation: Simulation = _SIMULATION,
    output: Output = _OUTPUT,
) -> bool:
    """Vary settings over a grid, and find break-even values.

    Args:
        file: A scenario file.
        vary: "PATH=A, B, C" or "PATH=LOW..HIGH". May be repeated.
        points: How many values a range gets.
        against: A strategy to sweep too, and to break even against. May be repeated.
        metric: What to break even on. Default: long_run_cost.
        subject_to: A constraint on the best grid point, such as "availability >= 97%". May be repeated.
    """
    from fleetrel.scenario.settings import spaced

    scenario = changes.chosen(file)
    grid = {
        path: spaced(path, *values, points or 0) if isinstance(values, tuple) else values
        for path, values in varied(vary).items()
    }
    settings = {"against": against or (), "metric": metric, "subject_to": subject_to or ()}
    return deliver(_study(fleetrel.sweep, simulation, output, scenario, grid, **settings), output)


def optimize(
    file: Path,
    /,
    *,
    vary: Texts = None,
    metric: str | None = None,
    minimize: str | None = None,
    maximize: str | None = None,
    subject_to: Texts = None,
    near: str = "1%",
    write: Path | None = None,
    changes: Changes = _CHANGES,
    simulation: Simulation = _SIMULATION,
    output: Output = _OUTPUT,
) -> bool:
    """Search settings for the least cost, or another metric's best value.

    Args:
        file: A scenario file.
        vary: A path, in which * is every entry; "PATH=LOW..HIGH"; or choices as "PATH=A, B, C". May be repeated.
            Default: every part's age, option and stock, and the services' intervals.
        metric: What to make as good as it can be. Default: long_run_cost.
        minimize: In place of --metric: one to make least.
        maximize: Or one to make most.
        subject_to: A constraint, such as "availability >= 97%". May be repeated.
        near: How much worse than the best still counts as nearly as good.
        write: Write the winner to this new scenario file.
    """
    scenario = changes.chosen(file)
    if write:
        require_new(write)
    goal = {"metric": metric, "minimize": minimize, "maximize": maximize, "subject_to": subject_to or ()}
    unranged = dict.fromkeys(text.strip() for text in vary or () if "=" not in text)
    settings = unranged | varied([text for text in vary or () if "=" in text]) or None
    found = _study(fleetrel.optimize, simulation, output, scenario, settings, near=share("--near", near), **goal)
    return deliver(found, output, write=(lambda: f"Wrote {found.write(write)}") if write else None)


def sensitivity(
    file: Path,
    /,
    *,
    metric: str | None = None,
    subject_to: Texts = None,
    change: str = "20%",
    input: Texts = None,
    changes: Changes = _CHANGES,
    simulation: Simulation = _SIMULATION,
    output: Output = _OUTPUT,
) -> bool:
    """Rank the inputs by how far they move a metric, and test the choice of strategy against them.

    Args:
        file: A scenario file.
        metric: Default: long_run_cost.
        subject_to: A constraint on the choice of strategy, such as "availability >= 97%". May be repeated.
        change: How far to move each input, each way.
        input: A dotted path to move. Default: every price, rate, law and interval. May be repeated.
    """
    settings = {"metric": metric, "change": share("--change", change), "inputs": input, "subject_to": subject_to or ()}
    scenario = changes.chosen(file)
    return deliver(_study(fleetrel.sensitivity, simulation, output, scenario, **settings), output)


def report(saved: Path, /, *, output: Output = _OUTPUT) -> None:
    """Show a saved result again, or write a new report of it, with no rerun.

    Args:
        saved: A folder that --out wrote, or its result.json.
    """
    if output.out and saved.resolve() in (output.out.resolve(), (output.out / RESULT_FILE).resolve()):
        raise InputError(
            f"{output.out} holds the result that is being read, so it isn't replaced; write somewhere else"
        )
    require_destinations(output)
    deliver(fleetrel.open_result(saved), output)


def size(
    *,
    sd: float | None = None,
    probability: str | None = None,
    precision: float | None = None,
    confidence: str | None = None,
    replications: Whole = None,
    json: bool = False,
) -> None:
    """Size a study: give two of precision, confidence and replications, and get the third.

    Args:
        sd: For a mean: the standard deviation between replications.
        probability: For a probability: about what it is.
        precision: The interval's half-width, in the quantity's own unit.
        confidence: Such as 95%.
        replications: How many.
        json: Print JSON.
    """
    shares = {"probability": probability, "confidence": confidence}
    given: dict[str, Any] = {key: share(f"--{key}", text) for key, text in shares.items() if text is not None}
    found = fleetrel.size_study(sd=sd, precision=precision, replications=replications, **given)
    if json:
        print_json(found._asdict())
    else:
        print(
            f"{found.replications:,} replications give ±{found.precision:.4g} with {found.confidence:.2%} confidence."
        )
