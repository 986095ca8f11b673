"""One type of vehicle: its elements and services, fitted in the light of each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import DISTANCES, HOUR_METER, scenario_name
from fleetrel.fitting.findings import EASY, HARD, ElementFit, HardUse, Recorded, ServiceFit, VehicleTypeFit
from fleetrel.fitting.history.element import ElementFitter
from fleetrel.fitting.history.evidence import Servicing
from fleetrel.fitting.history.unlike import Classes, find_classes
from fleetrel.fitting.history.vehicles import fit_service, fit_vehicle_type
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.orders.actions import ON_PARTS, Action
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.io.tables import loosely


class TypeFitter:
    """Fits the elements and services of the type of one name."""

    def __init__(self, history: JobHistory, recorded: Recorded, name: str, method: Method) -> None:
        self.history, self.recorded, self.name, self.vehicles = history, recorded, name, history.vehicles_of(name)
        jobs = dict(history.subjects(Action.SERVICE, of=name))
        self.services = {service: fit_service(history, rows, self.vehicles) for service, rows in jobs.items()}
        visits = [rows.assign(name=service) for service, rows in jobs.items()]
        self.visits = pd.concat(visits or [history.frame[:0].assign(name="")])
        self.visits["daily_use"] = self.visits["vehicle"].map(self.vehicles["use"] / self.vehicles["days"]).fillna(0.0)
        self.fitters = [
            ElementFitter(history, recorded, element, name, rows, method, self.services)
            for element, rows in history.subjects(*ON_PARTS, of=name)
        ]
        self.names = [fitter.name for fitter in self.fitters]
        self.elements: dict[str, ElementFit] = {}
        self.classes: Classes | None = None
        self.remarks: list[str] = []

    def find(self, wanted: str, names: Iterable[str]) -> str | None:
        """The one of some `names` that the user means, with or without this type's before it."""
        return next((name for name in names if loosely(name) in map(loosely, (wanted, f"{self.name} {wanted}"))), None)

    def servicing(self, stated: Mapping[str, Sequence[str]]) -> Servicing:
        """Its services, given the elements that are `stated` for some."""
        by_element = {name: [key for key in self.services if name in stated.get(key, ())] for name in self.names}
        return Servicing(self.visits, by_element, tuple(name for name in self.services if name not in stated))

    def fit(self, servicing: Servicing, pairs: int, elements: int, alone: bool) -> None:
        """Fit each element.

        Args:
            servicing: This type's.
            pairs: How many pairs of a service and an element are tested in all types, which sets each test's level.
            elements: How many elements are.
            alone: Whether this is the only type.
        """
        for fitter in self.fitters:
            fitter.examine(servicing, pairs, elements)
        self.classes = self._classes(alone)
        self.elements = {fitter.name: fitter.fit(self.classes) for fitter in self.fitters}
        self.services = {
            name: self._with_unmeasured(name, service, servicing) for name, service in self.services.items()
        }
        self.remarks += self._service_remarks(servicing)

    @property
    def hard_use(self) -> HardUse | None:
        return self.classes.hard_use(self.vehicles) if self.classes else None

    def vehicle_type(self) -> VehicleTypeFit:
        """The type as a scenario needs it, with its latest roster."""
        fitted = fit_vehicle_type(self.name, self.history, self.recorded, self.elements, self.services)
        latest = self._latest_roster(0.0 if self.history.read_as.meter else fitted.settling_days)
        return replace(fitted, latest=latest if len(latest) else None)

    def _latest_roster(self, unknown_past: float) -> pd.DataFrame:
        """A row for each vehicle that is still in service. What the records don't show is blank.

        With no meter, each is taken to have served for some days, its `unknown_past`, before the records began.
        """
        history, unit, vehicles = self.history, self.history.unit, self.vehicles[self.vehicles["in_service"]]
        spell = pd.Series(history.spells.last[vehicles.index], vehicles.index)
        reading = pd.Series(history.spells.end[spell], vehicles.index)
        clock = "odometer" if unit in DISTANCES else "hour meter" if unit in HOUR_METER else "age"
        columns = {"vehicle": vehicles["name"], f"{clock} ({unit})": reading + unknown_past}
        for fitter, element in zip(self.fitters, self.elements.values(), strict=True):
            if element.replace_at or element.inspected or (element.ages and element.life.role != "rate"):
                for place, ages in fitter.latest_ages(element).items():
                    position = f" {place}" if element.count > 1 else ""
                    columns[f"{scenario_name(fitter.name)}{position} age ({unit})"] = ages
        for name, jobs in self.visits.groupby("name"):
            if (own_unit := self.services[str(name)].unit) == "days":
                since = history.period[1] - jobs.groupby("vehicle")["day"].max()
                since = since.clip(upper=reading + unknown_past) if unit == "days" else since
            else:
                last = jobs.drop_duplicates("vehicle", keep="last").set_index("vehicle").reindex(vehicles.index)
                since = (reading - last["meter"]).where(last["spell"] == spell)
            columns[f"since {scenario_name(str(name))} ({own_unit or ''})"] = since.clip(lower=0)
        if self.classes:
            columns["condition"] = pd.Series(np.where(self.classes.chances > 0.5, HARD, EASY))
        return pd.DataFrame(columns, vehicles.index).dropna(axis=1, how="all").round(1).reset_index(drop=True)

    def _classes(self, alone: bool) -> Classes | None:
        """A condition bears on every element of every type, so classes are written only where they suit them all."""
        tested = {fitter.name: fitter.evidence for fitter in self.fitters if fitter.evidence.testable}
        exposures = {name: (evidence.exposure, evidence.frail) for name, evidence in tested.items()}
        found = find_classes(exposures, len(self.history.vehicles))
        if found and alone and all(found[0].suit(exposure) for exposure, _ in exposures.values()):
            outcome = "They get the condition hard; the laws are of the rest."
            self.remarks.append(f"{found[0].remark(self.vehicles)} {outcome}")
            return found[0]
        remedy = (
            "Pooled, its wear-out looks weaker than it is. Give them a type of their own in a column, and fit `by` it."
        )
        self.remarks += [f"{classes.remark(self.vehicles)} {remedy}" for classes in found]
        return None

    def _with_unmeasured(self, name: str, service: ServiceFit, servicing: Servicing) -> ServiceFit:
        """With the elements on which its effect isn't measured. An inspection's never is, as its warning is assumed."""
        suspects = [key for key in self.names if name in servicing.unstated or name in servicing.stated[key]]
        suspects += [key for key, element in self.elements.items() if name in element.tended_by]
        unmeasured = (key for key in dict.fromkeys(suspects) if name not in self.elements[key].rejuvenated_by)
        return replace(service, unmeasured=tuple(unmeasured))

    def _service_remarks(self, servicing: Servicing) -> Iterator[str]:
        for name, services in servicing.stated.items():
            if services and not self.elements[name].rejuvenated_by:
                yield (
                    f"{name}: The effect that `prevents` states can't be sized, since these records give no Weibull "
                    "law that wears out between services."
                )
        if unmeasured := [name for name, service in self.services.items() if service.unmeasured]:
            yield (
                f"The records don't measure all that these services prevent, so no study will advise doing fewer: "
                f"{', '.join(unmeasured)}. If you know which elements one renews, name them in `prevents`."
            )
