"""Processor time and memory of `fit`, `backtest` and `plan`, on the shipped examples and on invented fleets."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import table
from scale import EXAMPLES

YEARS, KM_PER_DAY, ELEMENTS = 5, 200, 9
SAMPLE_ORDERS = (
    "records/work_orders.csv --roster records/roster.csv --vehicle bus --date date --meter odometer_km "
    "--element element --position position --action code "
    "--code NEW=new --code EXCH=refurbished --code REP=repair --code 'PM=planned new'"
)
SAMPLE_EXPORT = (
    "records/export.csv --vehicle Unit --date Opened --back-in-service Closed --order WO --action Reason "
    "--code BD=repair --code 'ROAD=road call' --code PM-A=service --code '*=ignore' --cost Parts --cost Labour "
    "--text Notes --keywords hydraulics=hyd,hose,cyl --keywords electrics=lamp,batter"
)
INVENTED_ORDERS = (
    "--date opened --back-in-service closed --meter km --order order --element element --cost parts --cost labour "
    "--code F=new --code R=repair --code S=service --from-new"
)


def lives(count):
    random = np.random.default_rng(1)
    life, watched = 50_000 * random.weibull(2.5, count), random.uniform(1, 100_000, count)
    return pd.DataFrame({"km": np.minimum(life, watched).round() + 1, "failed": life < watched})


def work_orders(vehicles):
    """Of vehicles from new: a service every 15,000 km, six elements that wear out, and three that are repaired."""
    random, jobs = np.random.default_rng(1), []
    gaps = {("service", "S"): random.normal(15_000, 700, (vehicles, 99))}
    for number in range(ELEMENTS):
        action, shape = ("F", 2 + number / 3) if number < 6 else ("R", 1)
        gaps[f"part {number}", action] = (120_000 - 10_000 * number) * random.weibull(shape, (vehicles, 99))
    for (element, action), distances in gaps.items():
        km = distances.cumsum(axis=1).round()
        done = km < YEARS * 365 * KM_PER_DAY
        jobs.append(pd.DataFrame({"vehicle": done.nonzero()[0], "km": km[done], "element": element, "action": action}))
    orders = pd.concat(jobs).sort_values("km", ignore_index=True).rename_axis("order").reset_index()
    opened = pd.Timestamp("2021-01-01") + pd.to_timedelta(orders["km"] / KM_PER_DAY, unit="D")
    closed = opened + pd.to_timedelta(random.lognormal(1, 0.5, len(orders)), unit="h")
    parts, labour = random.lognormal(5, 0.5, (2, len(orders))).round(2)
    return orders.assign(opened=opened.dt.round("min"), closed=closed.dt.round("min"), parts=parts, labour=labour)


def commands(folder):
    """Each one's name and arguments. They run in the folder of examples, and a `fit` writes what the next ones read."""

    def file(name):
        return shlex.quote(str(folder / name))

    yield "`fit` the sample lives", "fit records/lives.csv --life km --failed failed --entry entry_km --by element"
    yield "`fit --write` the sample export", f"fit {SAMPLE_EXPORT} --write {file('export.yaml')}"
    yield "`fit --write` the sample work orders", f"fit {SAMPLE_ORDERS} --write {file('sample.yaml')}"
    yield "`backtest` that scenario", f"backtest {file('sample.yaml')}"
    yield "`plan` it", f"plan {file('sample.yaml')}"
    for name in ("delivery-vans", "commuter-train", "haul-trucks", "city-bus-depot", "bus-renewal"):
        yield f"`plan` `{name}.yaml`", f"plan {name}.yaml"
    lives(1_000_000).to_csv(folder / "lives.csv", index=False)
    yield "`fit` 1,000,000 lives", f"fit {file('lives.csv')} --life km --failed failed"
    for vehicles in (28, 280, 2800, 14_000):
        orders = work_orders(vehicles)
        for name in ("orders.csv", "other orders.csv"):
            orders.to_csv(folder / name, index=False)
        scenario = file(f"{vehicles}.yaml")
        size = f"{len(orders):,} orders on {vehicles:,} vehicles"
        yield f"`fit --write` {size}", f"fit {file('orders.csv')} {INVENTED_ORDERS} --write {scenario}"
        if vehicles < 10_000:
            yield f"`backtest` the {vehicles:,} on another file", f"backtest {scenario} {file('other orders.csv')}"
            yield f"`plan` the {vehicles:,}", f"plan {scenario}"


def cost(arguments, source):
    """A command's processor time and peak memory, with the package under `source`, or else the installed one."""
    environment = os.environ | ({"PYTHONPATH": str(Path(source).resolve())} if source else {})
    command = [sys.executable, "-m", "fleetrel", *shlex.split(arguments)]
    process = subprocess.Popen(command, cwd=EXAMPLES, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return f"{usage.ru_utime + usage.ru_stime:.1f} s", f"{usage.ru_maxrss / 1024:,.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", help="the source root of another checkout, such as ../old/reliability")
    source = parser.parse_args().source
    cost("run city-bus-depot.yaml --replications 20", source)  # to compile
    with tempfile.TemporaryDirectory() as temporary:
        rows = ((name, *cost(arguments, source)) for name, arguments in commands(Path(temporary)))
        table(["Command", "Processor time", "Peak memory"], rows)
