"""Records in, sensors out: life laws fitted to life tables and to work-order histories."""

from fleetrel.fitting.estimates import Estimate, GroupFit, LawFit
from fleetrel.fitting.history import ACTIONS, fit_history
from fleetrel.fitting.laws import LAWS
from fleetrel.fitting.life_table import fit
from fleetrel.fitting.result import Fit

__all__ = ["ACTIONS", "LAWS", "Estimate", "Fit", "GroupFit", "LawFit", "fit", "fit_history"]
