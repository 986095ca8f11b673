"""One alternative in a study, with its samples."""

from dataclasses import replace

from fleetrel.scenario import Scenario
from fleetrel.studies.sampling.batches import Recipe
from fleetrel.studies.sampling.long_run import Span
from fleetrel.studies.sampling.parameter_sets import ParameterSets
from fleetrel.studies.sampling.samples import Sample


class Candidate:
    def __init__(self, scenario: Scenario, recipe: Recipe, sets: ParameterSets) -> None:
        self.scenario, self._recipe, self._sets = scenario, recipe, sets
        self.settles: bool | None = None
        """Whether its gaps to others settle in the long run. None until that has been looked into."""
        self.own_span: Span | None = None
        """In place of the study's long run, where it keeps ageing vehicles that other alternatives retire."""
        self._samples: dict[Span | None, Sample] = {}

    @property
    def horizon(self) -> Sample:
        return self.sample(None)

    @property
    def samples(self) -> list[Sample]:
        """All that it has so far."""
        return list(self._samples.values())

    def sample(self, span: Span | None) -> Sample:
        """Its yearly figures over a span or, with None, its totals over the horizon."""
        span = self.own_span if self.own_span and span and span.for_good else span
        if span not in self._samples:
            scenario, weights = span.lengthen(self.scenario) if span else (self.scenario, None)
            self._samples[span] = Sample(scenario, replace(self._recipe, weights=weights), self._sets)
        return self._samples[span]
