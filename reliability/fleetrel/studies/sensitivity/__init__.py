"""How far each input moves a metric, and whether it could overturn the choice among strategies."""

from fleetrel.studies.sensitivity.study import Sensitivity, sensitivity

__all__ = ["Sensitivity", "sensitivity"]
