"""One type of vehicle: its elements and services, fitted in the light of each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from fleetrel.fitting.findings import ElementFit, HardUse, Recorded, ServiceFit, VehicleTypeFit
from fleetrel.fitting.history.element import ElementFitter
from fleetrel.fitting.history.evidence import Servicing
from fleetrel.fitting.history.latest import latest_roster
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
        """Fit each element. The tests are among so many `pairs` and `elements`, and this type may be `alone`."""
        for fitter in self.fitters:
            fitter.examine(servicing, pairs, elements)
        self.classes = self._classes(alone)
        self.elements = {fitter.name: fitter.fit(self.classes) for fitter in self.fitters}
        self.services = {name: self._judged(name, service, servicing) for name, service in self.services.items()}
        self.remarks += self._unmeasured(servicing)

    @property
    def hard_use(self) -> HardUse | None:
        return self.classes.hard_use(self.vehicles) if self.classes else None

    def vehicle_type(self) -> VehicleTypeFit:
        """The type as a scenario needs it, with its latest roster."""
        fitted = fit_vehicle_type(self.name, self.history, self.recorded, self.elements, self.services)
        ages = {
            fitter.name: fitter.latest_ages(element)
            for fitter, element in zip(self.fitters, self.elements.values(), strict=True)
            if element.replace_at or element.inspected or (element.ages and element.life.role != "rate")
        }
        on_calendar = {name: service.unit == "days" for name, service in self.services.items()}
        chances = self.classes.chances if self.classes else None
        latest = latest_roster(self.history, self.name, fitted, ages, self.visits, on_calendar, chances)
        return replace(fitted, latest=latest if len(latest) else None)

    def _classes(self, alone: bool) -> Classes | None:
        """A condition bears on every element of every type, so classes are written only where they suit them all."""
        tested = {fitter.name: fitter.evidence for fitter in self.fitters if fitter.evidence.testable}
        found = find_classes(
            {name: (lives.exposure, lives.frail) for name, lives in tested.items()}, len(self.history.vehicles)
        )
        if found and alone and all(found[0].suit(lives.exposure) for lives in tested.values()):
            self.remarks.append(
                f"{found[0].remark(self.vehicles)} They get the condition hard; the laws are of the rest."
            )
            return found[0]
        remedy = (
            "Pooled, its wear-out looks weaker than it is. Give them a type of their own in a column, and fit `by` it."
        )
        self.remarks += [f"{classes.remark(self.vehicles)} {remedy}" for classes in found]
        return None

    def _judged(self, name: str, service: ServiceFit, servicing: Servicing) -> ServiceFit:
        """An inspection's warning is assumed, so what a longer interval would miss isn't measured."""
        suspects = [key for key in self.names if name in servicing.open or name in servicing.stated[key]]
        suspects += [key for key, element in self.elements.items() if name in element.tended_by]
        unmeasured = (key for key in dict.fromkeys(suspects) if name not in self.elements[key].rejuvenated_by)
        return replace(service, unmeasured=tuple(unmeasured))

    def _unmeasured(self, servicing: Servicing) -> Iterator[str]:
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
