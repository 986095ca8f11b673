"""What a policy written in Python costs, against the built-in rule that it restates."""

import time

from measure import table, timed, workload

import fleetrel

RULE = [{"do": "repair", "max_repairs": 2}, "new"]


def policy(part, vehicle):
    return "repair" if part.repairs < 2 else "new"


def row(element):
    repairable = workload("depot").edit({f"elements.{element}.repair": {"restoration": 0.5}, "strategies": None})
    runs = []
    for response in (RULE, policy):
        scenario = repairable.edit({f"elements.{element}.on_failure": response})
        fleetrel.run(scenario, 50, engine="compiled", jobs=1)
        runs.append(timed(lambda s=scenario: fleetrel.run(s, 200, engine="compiled", jobs=1), time.process_time))
    (built_in, expected), (in_python, found) = runs
    assert found.replications.equals(expected.replications)
    failures = found.elements.query("element == @element and metric == 'failures'")["mean"].item()
    return element, f"{failures / found.summary.loc['failures', 'mean']:.0%}", f"{in_python / built_in:.2f}×"


if __name__ == "__main__":
    table(["Element", "Its share of the failures", "Time with a policy"], map(row, ("alternator", "electrics")))
