"""Weighing alternatives: it simulates what a study's aim needs, and says which is better and which may be chosen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from fleetrel.scenario import Scenario
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.aims import Aim, require_defined
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Margins, tightest
from fleetrel.studies.deciding.guards import Case, Guards, TradeOff, Verdict
from fleetrel.studies.deciding.settling import LongRun
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.estimates import difference, estimate
from fleetrel.studies.sampling.long_run import Span
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.parameter_sets import LEAST_SETS, ParameterSets, is_fitted
from fleetrel.studies.sampling.runner import Runner
from fleetrel.studies.sampling.samples import Sample

_LEAST_LONG_RUNS, _FLOOR_LONG_RUN = 5, 40  # replications, as each has many events
_HORIZON_PER_LONG_RUN = 4  # replications, for constraints, as they are shorter
_MOST_FOR_REPORT = 20_000


@dataclass(frozen=True)
class Judge:
    runner: Runner
    aim: Aim
    written: Candidate
    """The scenario as written, which guards and savings are measured against."""
    recipe: Recipe
    sets: ParameterSets
    long_run: LongRun | None
    """None in a study that has nothing to do with cost."""
    guards: Guards
    field: list[Candidate]
    """The alternatives that are on offer."""
    most: int
    """The most replications of any one sample."""

    @classmethod
    def of(
        cls,
        runner: Runner,
        aim: Aim,
        scenarios: Sequence[Scenario],
        most: int | None,
        keep: Keep = Keep.TOTALS,
        sets: int = LEAST_SETS,
    ) -> tuple["Judge", list[Candidate]]:
        """A judge, and a candidate for each scenario, of which the first is as written.

        `most` limits each sample's replications, and `sets` the parameter sets where laws were fitted.
        """
        most = int(most or stopping.MOST_UNASKED)
        drawn = ParameterSets(min(sets, max(most // 2, 2)) if any(map(is_fitted, scenarios)) else 1, runner.seed)
        guards, processes = Guards.of(aim, scenarios), aim.catalogue.processes
        recipe = Recipe(keep, figures=(*aim.catalogue.figures, *guards.figures), processes=processes)
        candidates = [Candidate(each, recipe, drawn) for each in scenarios]
        long_run = LongRun(candidates, bool(processes)) if any(each.is_cost for each in aim.metrics) else None
        return cls(runner, aim, candidates[0], recipe, drawn, long_run, guards, list(candidates), most), candidates

    def by(self, metric: Metric) -> "Judge":
        """The same, but deciding by another cost."""
        return replace(self, aim=replace(self.aim, metric=metric))

    def afresh(self, first: int) -> "Judge":
        """The same, on the replications from number `first`."""
        return self._following(replace(self.recipe, first=first))

    def keeping(self, figures: Sequence[str]) -> "Judge":
        """The same, on new samples that also keep some figures, such as `elements.engine.cost`."""
        return self._following(replace(self.recipe, figures=(*self.recipe.figures, *figures)))

    def _following(self, recipe: Recipe) -> "Judge":
        judge = replace(self, recipe=recipe, field=[])
        return replace(judge, written=judge.candidate(self.written.scenario, like=self.written))

    def shortened(self, times: int) -> "Judge":
        """The same, over a long run that is so many times shorter."""
        return replace(self, long_run=self.long_run and self.long_run.shortened(times))

    def candidate(self, scenario: Scenario, like: Candidate | None = None) -> Candidate:
        """A new one, which settles in the long run if `like` does."""
        candidate = Candidate(scenario, self.recipe, self.sets)
        if like:
            candidate.settles, candidate.own_span = like.settles, like.own_span
        return candidate

    # Simulating

    def samples(self, candidates: Iterable[Candidate]) -> list[Sample]:
        """Those that decide among some candidates."""
        return self._samples([*candidates, *([self.written] if self.guards else [])], self.aim.metric)

    def count(self, candidates: Iterable[Candidate]) -> int:
        """The replications that all of them have."""
        samples = [s for each in candidates for metric in self.aim.metrics for s in self._samples([each], metric)]
        return min(sample.count for sample in samples)

    def floor(self, candidates: Sequence[Candidate]) -> int:
        """The fewest replications whose spread is trusted."""
        floor = stopping.floor_for(self.samples(candidates))
        floor = min(max(floor // 2, _LEAST_LONG_RUNS), _FLOOR_LONG_RUN) if self.aim.metric.long_run else floor
        return min(max(floor, 2 * self.sets.size), self.most)

    def extend(self, candidates: Sequence[Candidate], count: int, stage: str) -> bool:
        """Bring all that decides among the candidates up to `count` replications. False if that was cut short."""
        count = min(count, self.most)
        for metric in self.aim.metrics[1:]:
            times = _HORIZON_PER_LONG_RUN if self.aim.metric.long_run and not metric.long_run else 1
            self.runner.extend(self._samples(candidates, metric), min(times * count, self.most), stage)
        self.runner.extend(self.samples(candidates), count, stage)
        if self.recipe.processes and not self.runner.interrupted:
            samples = [sample for each in (*self.field, *candidates) for sample in each.samples]
            self.aim.catalogue.learn({name for sample in samples for name in sample.records})
        return not self.runner.interrupted

    def examine(self, candidates: Sequence[Candidate], count: int, stage: str) -> None:
        """Simulate their horizon too, where a workshop might keep up in the long run and not until then."""
        if self.guards.punctuality.metrics:
            self.runner.extend([each.horizon for each in candidates], min(count, self.most), stage)

    def settle(self, candidates: Sequence[Candidate], count: int | None, stage: str) -> None:
        """Extend them, by default to the floor, and on past the horizon until their gaps settle."""

        def simulate() -> bool:
            self.runner.probe(self.samples(candidates), count or self.floor(candidates))
            return self.extend(candidates, count or self.floor(candidates), stage)

        if self.long_run and self.aim.metric.long_run:
            self.long_run.settle(candidates, simulate)
        else:
            simulate()
        for metric in self.aim.metrics if not self.runner.interrupted else ():
            require_defined(metric, self._samples(candidates, metric))

    def begin_horizon(self, candidates: Sequence[Candidate]) -> None:
        """Simulate the horizon first, so that there is something to report whenever the study is cut short."""
        samples = [each.horizon for each in candidates]
        self.runner.probe(samples, self.most if self.long_run else min(stopping.floor_for(samples), self.most))
        self.runner.extend(samples, min(max(stopping.floor_for(samples) // 2, 10, 2 * self.sets.size), self.most))

    def finish_horizon(self, candidates: Sequence[Candidate], fixed: int | None) -> None:
        """Give the horizon's figures `fixed` replications, or else a quarter of the work that deciding took."""
        samples = [each.horizon for each in candidates]
        work = sum(sample.count * self.runner.effort(sample) for sample in self.samples(candidates))
        enough = min(self.runner.affordable(work / 4, samples), _MOST_FOR_REPORT, self.most)
        self.runner.extend(samples, int(fixed or enough))

    # Weighing

    def sample(self, candidate: Candidate, metric: Metric | None = None) -> Sample:
        """The one that gives a candidate's own value of a metric, by default the aim's."""
        return candidate.sample(self.spans(candidate, candidate, metric)[-1])

    def spans(self, first: Candidate, second: Candidate, metric: Metric | None = None) -> Sequence[Span | None]:
        """What a pair is weighed over. One must win over each, and the last gives the figure that is quoted."""
        if not (self.long_run and (metric or self.aim.metric).long_run):
            return [None]
        self.long_run.admit([first, second])
        return self.long_run.spans_between(first, second)

    def value(self, candidate: Candidate, metric: Metric | None = None) -> Estimate:
        return estimate(self.sample(candidate, metric), metric or self.aim.metric, self.runner.confidence)

    def paired_mean(self, candidate: Candidate, among: Sequence[Candidate], count: int | None = None) -> float:
        """Its metric. If it has fewer replications than others, less the luck that they show those few to have had."""
        own, metric = self.sample(candidate), self.aim.metric
        if count is not None:
            return own.mean(metric, count)
        fullest = max((self.sample(c) for c in among if c.settles == candidate.settles), key=lambda each: each.count)
        luck = fullest.mean(metric, own.count) - fullest.mean(metric)
        return own.mean(metric) - (luck if math.isfinite(luck) else 0.0)

    def difference(self, candidate: Candidate, base: Candidate) -> Estimate:
        """The aim's metric, less that of `base`, with every doubt in its interval."""
        pair = (candidate, base)[:: self.aim.sign]
        return envelope(self.gaps(pair[0], pair[1], self.runner.confidence))

    def gaps(
        self,
        candidate: Candidate,
        other: Candidate,
        confidence: float,
        count: int | None = None,
        noise_only: bool = False,
    ) -> list[Estimate]:
        """How much worse one is than another, over each of their spans."""
        first, second = (candidate, other)[:: self.aim.sign]
        return [
            difference(
                first.sample(span),
                second.sample(span),
                self.aim.metric,
                confidence,
                count,
                noise_only=noise_only,
                fit_confidence=self.runner.confidence,
            )
            for span in self.spans(first, second)
        ]

    def losses(self, candidates: Sequence[Candidate], count: int | None = None) -> dict[Candidate, float]:
        """Lower is better. One whose cost never settles is placed by its gap to the best whose cost does."""
        metric, undefined = self.aim.metric, -math.inf if self.aim.metric.between_events else math.inf
        means = {each: self.aim.sign * self.paired_mean(each, candidates, count) for each in candidates}
        if metric.long_run and (settling := [each for each in candidates if each.settles]):
            best = min(settling, key=means.__getitem__)
            for each in (each for each in candidates if not each.settles):
                means[each] = means[best] + self.gaps(each, best, 0.5, count, noise_only=True)[-1].mean
        return {each: undefined if math.isnan(mean) else mean for each, mean in means.items()}

    def depends_on_keeping(self, candidate: Candidate, other: Candidate) -> bool:
        """Whether each is surely the better, for some time that the vehicles might be kept."""
        gaps = self.gaps(candidate, other, self.runner.confidence, noise_only=True)
        return any(gap.low > 0 for gap in gaps) and any(gap.high < 0 for gap in gaps)

    def margins(self, candidate: Candidate, confidence: float) -> Margins:
        """By how much it meets the tightest of the constraints and guards."""
        late = self._lateness(candidate, self.field, confidence)
        return tightest([self._own_margins(candidate, confidence), *(each.margins for each in late)])

    def allows(self, candidate: Candidate) -> bool:
        return self.margins(candidate, 0.5).likeliest >= 0

    def trade_offs(self, candidate: Candidate, against: Candidate | None = None) -> list[TradeOff]:
        """What it gives up for a gain, against the scenario as written or another, that a guard won't have."""
        verdicts = self._lateness(candidate, [against] if against else self.field, self.runner.confidence)
        verdicts += self._verdicts(candidate, against or self.written, self.runner.confidence)
        barred = (each for each in verdicts if each.margins.likeliest < 0)
        return [each.trade_off for each in barred if self.aim.sign * each.case.change(self.aim.metric).mean < 0]

    def punctual_rivals(self, candidate: Candidate) -> list[Candidate]:
        """The one that it is weighed against, if it may not keep up."""
        return [each.case.written for each in self._lateness(candidate, self.field, self.runner.confidence)]

    def _own_margins(self, candidate: Candidate, confidence: float) -> Margins:
        """Those that don't depend on the rest of the field."""
        found = [verdict.margins for verdict in self._verdicts(candidate, self.written, confidence)]
        for each in self.aim.constraints:
            sample = self.sample(candidate, each.metric)
            found.append(each.margins(estimate(sample, each.metric, confidence, noise_only=True)))
        return tightest(found)

    def _verdicts(self, candidate: Candidate, against: Candidate, confidence: float) -> list[Verdict]:
        guards = self.guards.against_written if candidate is not against else ()
        return [verdict for guard in guards if (verdict := guard.weigh(self._case(candidate, against, confidence)))]

    def _lateness(self, candidate: Candidate, field: Sequence[Candidate], confidence: float) -> list[Verdict]:
        """If it may not keep up, its standing beside the most punctual of the others that could be chosen."""
        punctuality = self.guards.punctuality
        if not punctuality.metrics or punctuality.margins(self._views(candidate), confidence).least >= 0:
            return []
        others = [each for each in field if each is not candidate and self.count([each]) >= min(self.most, 2)]
        lateness = {each: punctuality.lateness(self._views(each)) for each in others}
        others.sort(key=lambda c: (lateness[c], c is not self.written, self.aim.sign * self.paired_mean(c, [c])))
        rival = next((each for each in others if self._own_margins(each, 0.5).likeliest >= 0), None)
        if rival is None:
            return []
        case = self._case(candidate, rival, confidence)
        return [punctuality.verdict(case, self._views(candidate), self._views(rival))]

    def _views(self, candidate: Candidate) -> list[Sample]:
        """Its sample that decides, and its horizon if that is another and has been simulated."""
        samples = dict.fromkeys([self.sample(candidate), candidate.horizon])
        return [each for each in samples if each.count]

    def _case(self, candidate: Candidate, against: Candidate, confidence: float) -> Case:
        return Case(candidate, against, self.aim.metric, self.aim.sign, self.spans(candidate, against)[-1], confidence)

    def _samples(self, candidates: Sequence[Candidate], metric: Metric) -> list[Sample]:
        if not (self.long_run and metric.long_run):
            return [each.horizon for each in dict.fromkeys(candidates)]
        self.long_run.admit(candidates)
        return [each.sample(span) for each in dict.fromkeys(candidates) for span in self.long_run.spans_of(each)]


def envelope(gaps: Sequence[Estimate]) -> Estimate:
    """The last, with an interval that holds them all."""
    return gaps[-1]._replace(low=min(gap.low for gap in gaps), high=max(gap.high for gap in gaps))
