"""Records in, a model out: life laws fitted to life tables, and whole scenarios to work orders."""

from fleetrel.fitting.history.fleet import fit_history
from fleetrel.fitting.inference.estimates import GroupFit, LawFit, ParameterEstimate
from fleetrel.fitting.inference.families import LAWS
from fleetrel.fitting.life_tables import fit
from fleetrel.fitting.orders.actions import ACTIONS
from fleetrel.fitting.result import Fit

__all__ = ["ACTIONS", "LAWS", "Fit", "GroupFit", "LawFit", "ParameterEstimate", "fit", "fit_history"]
