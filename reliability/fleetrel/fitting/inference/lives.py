"""Lives, whether read from a table or derived from work orders."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fleetrel.sensors.sources import Floats

Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Lives:
    """Runs of use, each from a fitting or a repair to the next job or the end of observation.

    A part's runs follow one another, so a run that is `repaired` continues the one before it.
    """

    length: Floats
    entry: Floats
    """How far into the run observation began."""
    failed: Mask
    repaired: Mask
    refurbished: Mask
    count: Floats
    """How many like runs each stands for."""
    unseen: Floats
    """For a failure found at an inspection: the use since the part was last seen working. Otherwise 0."""

    @classmethod
    def of(cls, length: Floats, entry: Floats | None = None, failed: Mask | None = None) -> "Lives":
        """Lives of new parts that were never repaired. By default each was seen from new until it failed."""
        no = np.zeros(len(length), dtype=bool)
        zeros = np.zeros(len(length))
        entry, failed = zeros if entry is None else entry, ~no if failed is None else failed
        return cls(length, entry, failed, repaired=no, refurbished=no, count=zeros + 1, unseen=zeros)

    def __getitem__(self, runs: Mask | Indices) -> "Lives":
        return Lives(*(getattr(self, field.name)[runs] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.length)

    @cached_property
    def observed(self) -> Mask:
        """Which runs were watched for any of their length."""
        return self.length > self.entry

    @cached_property
    def failures(self) -> int:
        return round(float(self.count[self.failed].sum()))

    @cached_property
    def censored(self) -> int:
        return round(float(self.count[self.observed].sum())) - self.failures

    def virtual_ages(self, restoration: float, kijima: int) -> Floats:
        """The virtual age at which each run begins."""
        kept = 1 - restoration
        if kijima == 1:
            return kept * self._real_ages
        return carried_ages(self.length, np.where(self.repaired, kept, 0.0))

    def as_new(self, restoration: float, kijima: int, life_factor: float = 1.0) -> "Lives":
        """The same evidence as lives of new parts: a repaired one enters late, at its virtual age."""
        ages = self.virtual_ages(restoration, kijima)
        stretch = np.where(self.refurbished, 1 / life_factor, 1.0)
        lives = Lives.of((ages + self.length) * stretch, (ages + self.entry) * stretch, self.failed)
        return replace(lives, count=self.count, unseen=self.unseen * stretch)[lives.observed]

    @cached_property
    def _real_ages(self) -> Floats:
        return carried_ages(self.length, self.repaired.astype(float))


def carried_ages(lengths: Floats, kept: Floats) -> Floats:
    """The age at which each run begins, where it has `kept` a share of the age at which the one before ended.

    This solves age[i] = kept[i] × (age[i-1] + lengths[i-1]), doubling the reach at every pass.
    """
    ages, kept, reach = kept * np.roll(lengths, 1), kept.copy(), 1
    while reach < len(ages) and kept.max() > 1e-12:
        ages[reach:] += kept[reach:] * ages[:-reach]
        kept[reach:] = kept[reach:] * kept[:-reach]
        reach *= 2
    return np.asarray(ages)
