"""How many times more replications the depot's comparison would need if strategies didn't share their luck."""

from measure import table, workload

import fleetrel

if __name__ == "__main__":
    comparison = fleetrel.compare(workload("depot"), 300, metric="cost")
    alone = comparison.summaries.set_index(["strategy", "metric"])["se"] ** 2
    paired = comparison.differences.set_index(["strategy", "metric"])["se"] ** 2
    rows = [
        (name, *(f"{(alone[name, m] + alone['baseline', m]) / paired[name, m]:.0f}×" for m in ("cost", "availability")))
        for name in comparison.differences["strategy"].unique()
    ]
    table(["Strategy", "For cost", "For availability"], rows)
