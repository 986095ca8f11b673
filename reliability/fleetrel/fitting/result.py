"""The result of fitting a life table or a history."""

import json
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import by_reason
from fleetrel.fitting.findings import ElementFit, FleetFit
from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.fitting.inference.families import RATIOS
from fleetrel.fitting.writing import scenario as writing
from fleetrel.fitting.writing.spelling import plain, yaml_text
from fleetrel.io.csv_text import as_csv
from fleetrel.io.files import PathLike, is_workbook, require_new, write_files
from fleetrel.reportable import Reportable
from fleetrel.sensors import InUnit, Sensor

if TYPE_CHECKING:
    from fleetrel.scenario import Scenario

_MEAN_CUMULATIVE = ["group", "age", "at_risk", "mean", "se", "low", "high"]


def require_new_scenario(path: Path) -> None:
    """Refuse a `path` to which a fit can't write its scenario."""
    if is_workbook(path):
        text = path.with_suffix(".yaml")
        raise InputError(f"a fit is written as YAML; write {text}, and then run: fleetrel convert {text} {path}")
    require_new(path)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Reportable):
    """Fitted laws by group: `fitted["gearbox"]`. With one element, `parameters` and the like are its own."""

    source: str
    unit: str | None
    confidence: float
    groups: dict[str, GroupFit]
    refused: dict[str, str]
    """The groups that could not be fitted, and why."""
    set_aside: pd.DataFrame
    by_element: dict[str, ElementFit]
    remarks: tuple[str, ...] = ()
    mean_cumulative: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_MEAN_CUMULATIVE))
    vehicles: int | None = None
    """The mean number in service at once."""
    use_per_day: float | None = None
    """A vehicle's mean use in a calendar day, in `unit`, where the records have dates."""
    fleet: FleetFit | None = None
    """What work orders tell of the vehicles and their services."""
    backtested: pd.DataFrame | None = None
    """The back-test of the scenario that was written with it, if one was."""

    def __getitem__(self, name: str) -> GroupFit:
        if name in self.refused:
            raise InputError(f"'{name}' was not fitted: {self.refused[name]}")
        if name not in self.groups:
            raise InputError(f"there is no group '{name}'; {suggest(name, self.groups)}")
        return self.groups[name]

    def __repr__(self) -> str:
        table = self.summary.drop(columns="error").to_string(index=False, float_format="{:.6g}".format)
        return "\n".join([table, "", *self.notes] if self.groups else self.notes)

    @property
    def only(self) -> GroupFit:
        """The life of the one element."""
        names = [name for name, group in self.groups.items() if group.role in ("life", "rate")] or list(self.refused)
        if len(names) > 1:
            raise InputError(f"there are {len(names)} groups; pick one, as in fitted[{names[0]!r}]")
        return self[names[0]]

    @property
    def law(self) -> str:
        """The name of the chosen law."""
        return self.only.law

    @property
    def parameters(self) -> dict[str, float]:
        """The chosen law's, by name."""
        return self.only.parameters

    @property
    def log_likelihood(self) -> float:
        return self.only.log_likelihood

    @property
    def wears_out(self) -> bool:
        """Whether the records show wear-out."""
        return self.only.wears_out

    @property
    def sensor(self) -> Sensor | InUnit:
        """The chosen law, to stand in a scenario built in Python."""
        return self.only.sensor

    @property
    def summary(self) -> pd.DataFrame:
        """One row for each parameter of each group's chosen law."""
        rows = []
        for name, group in self.groups.items():
            for parameter, estimate in group.estimates.items():
                unit = "" if parameter in RATIOS else group.unit or ""
                rows.append((name, group.law, parameter, *astuple(estimate), unit, group.failures, group.censored))
        columns = ["group", "law", "parameter", "value", "low", "high", "error", "unit", "failures", "censored"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def ranking(self) -> pd.DataFrame:
        """One row for each candidate law of each group, best first."""
        rows = []
        for name, group in self.groups.items():
            for fit in group.candidates:
                scores = fit.log_likelihood, fit.aic, fit.aic - group.candidates[0].aic
                rows.append((name, fit.law, fit.kijima, *scores, fit == group.chosen, fit.problem or ""))
        columns = ["group", "law", "kijima", "log_likelihood", "aic", "delta_aic", "chosen", "problem"]
        return pd.DataFrame(rows, columns=columns).astype({"kijima": "Int64"})

    @property
    def kaplan_meier(self) -> pd.DataFrame:
        """Each group's survival by age, with its band."""
        return self._stacked("kaplan_meier")

    @property
    def probability_plot(self) -> pd.DataFrame:
        """Each group's points on probability paper."""
        return self._stacked("probability_plot")

    @property
    def notes(self) -> tuple[str, ...]:
        """Findings and cautions, in plain sentences."""
        notes = [f"{name}: {note}" for name, group in self.groups.items() for note in group.notes]
        notes += [f"{name}: Not fitted: {reason}." for name, reason in self.refused.items()]
        notes += [
            f"Rows set aside in {file}: {count:,}, as {reason} (lines {lines})."
            for file, count, reason, lines in by_reason(self.set_aside)
        ]
        return (*notes, *self.remarks)

    def elements(self) -> dict[str, Any]:
        """A scenario's `elements`."""
        return plain(writing.elements(self))

    def elements_yaml(self) -> str:
        """The `elements` key and its contents, with comments, to paste into a scenario file."""
        return yaml_text({"elements": writing.elements(self)})

    def scenario(
        self, horizon: str | None = None, vehicles: int | None = None, distance_per_day: str | None = None
    ) -> dict[str, Any]:
        """A scenario that runs, as the arguments of `fleetrel.Scenario`.

        Args:
            horizon: By default as long as the work orders, or 5 years.
            vehicles: By default as many as were in service at once, or 1.
            distance_per_day: By default as measured, or 200 km.
        """
        return plain(writing.scenario(self, horizon, vehicles, distance_per_day))

    def scenario_yaml(
        self, horizon: str | None = None, vehicles: int | None = None, distance_per_day: str | None = None
    ) -> str:
        """The same as a file's text, with comments on what is measured and what is left to fill in.

        `horizon`, `vehicles` and `distance_per_day` are as for `scenario`.
        """
        return yaml_text(writing.scenario(self, horizon, vehicles, distance_per_day))

    def write(
        self,
        file: PathLike,
        horizon: str | None = None,
        vehicles: int | None = None,
        distance_per_day: str | None = None,
    ) -> Path:
        """Write the scenario to `file`, which must be new. It names the records by their path from there.

        From work orders, the roster as of their last day goes beside it, as `NAME-roster.csv`.
        `horizon`, `vehicles` and `distance_per_day` are as for `scenario`.
        """
        require_new_scenario(path := Path(file))
        files = {path: yaml_text(writing.scenario(self, horizon, vehicles, distance_per_day, path)).encode()}
        files |= {beside: as_csv(roster) for beside, roster in writing.rosters(self, path).values()}
        for new in files:
            require_new(new)
        write_files(files)
        return path

    def backtest(
        self, scenario: "Scenario | None" = None, replications: int | None = None, seed: int | None = None
    ) -> pd.DataFrame:
        """What the work orders record, beside the range in which 90% of simulated histories of their size fall.

        Args:
            scenario: The one to simulate. By default, the one that this fit writes.
            replications: How many histories to simulate. By default 1,000, or fewer of a large fleet.
            seed: Of the random numbers.
        """
        from fleetrel.forecasting.backtest import backtest_fit  # which imports this module

        return backtest_fit(self, scenario, replications, seed).summary

    def to_dict(self) -> dict[str, Any]:
        """The findings as JSON data, without the curves. An undefined or infinite number is None."""
        groups = {
            name: {key: getattr(group, key) for key in ("role", "law", "parameters", "log_likelihood", "wears_out")}
            for name, group in self.groups.items()
        }
        data = {key: getattr(self, key) for key in ("source", "unit", "confidence", "refused", "notes")}
        frames = {key: getattr(self, key).to_dict("records") for key in ("summary", "ranking", "set_aside")}
        frames |= {} if self.backtested is None else {"backtest": self.backtested.to_dict("records")}
        return dict(json.loads(json.dumps({**data, "groups": groups, **frames}), parse_constant=lambda _: None))

    def _stacked(self, curve: str) -> pd.DataFrame:
        frames: dict[str, pd.DataFrame] = {name: getattr(group, curve) for name, group in self.groups.items()}
        if not frames:
            return pd.DataFrame(columns=["group", "age"])
        return pd.concat(frames, names=["group"]).reset_index("group").reset_index(drop=True)
