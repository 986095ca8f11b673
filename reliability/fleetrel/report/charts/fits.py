"""Charts of fitted laws against their records."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from fleetrel.fitting import Fit, GroupFit
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, ORANGE, band, begin, finish
from fleetrel.report.digits import Scale, number
from fleetrel.sensors.sources import Floats

_MOST_POINTS = 120
_CHANCES = np.array([0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 0.63, 0.9, 0.99])


def _group(fit: Fit, name: str | None) -> GroupFit:
    return fit[name] if name else fit.only


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """No more points than a small chart can show."""
    return rows.iloc[np.unique(np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round().astype(int))]


def _weibull_paper(chance: ArrayLike) -> Floats:
    return np.asarray(np.log(-np.log1p(-np.clip(np.asarray(chance, dtype=float), 1e-12, 1 - 1e-12))))


def probability_plot(fit: Fit, group: str | None = None, ax: Axes | None = None) -> Axes:
    """The records on Weibull paper, with the chosen law and its nearest rival."""
    ax, chosen = begin(ax), _group(fit, group)
    points = _thinned(chosen.probability_plot[chosen.probability_plot["age"] > 0])
    heights = _weibull_paper(points["probability"])
    ages = np.geomspace(points["age"].min() / 1.3, points["age"].max() * 1.3)
    legend = [(ax.plot(points["age"], heights, "o", color=BLUE, markersize=3.5)[0], "Records")]
    rivals = [rival for rival in chosen.candidates if rival.law != chosen.law and rival.values]
    for law, color, dashes in zip([chosen.chosen, *rivals], (ORANGE, style.GREY), ("-", "--"), strict=False):
        if law.sensor:
            line = ax.plot(ages, _weibull_paper(law.sensor.cdf(ages)), dashes, color=color, linewidth=1.5)[0]
            legend.append((line, law.law.capitalize()))
    ax.set_xscale("log")
    ax.set_yticks(_weibull_paper(_CHANCES), [number(100 * chance) for chance in _CHANCES])
    ax.set_ylim(heights.min() - 0.6, heights.max() + 0.6)
    style.log_ticks(ax.xaxis)
    return finish(ax, Scale(chosen.unit or "").axis("Age"), "Failed (%)", legend)


def kaplan_meier(fit: Fit, group: str | None = None, ax: Axes | None = None) -> Axes:
    """The records' own survival curve, with the chosen law."""
    ax, chosen = begin(ax), _group(fit, group)
    rows = _thinned(chosen.kaplan_meier).rename(columns={"survival": "mean"})
    legend = [(band(ax, rows["age"], rows, 100, drawstyle="steps-post"), "Kaplan-Meier")]
    if sensor := chosen.chosen.sensor:
        ages = np.linspace(0, rows["age"].max(), 100)
        legend.append((ax.plot(ages, 100 * (1 - sensor.cdf(ages)), color=ORANGE)[0], chosen.law.capitalize()))
    ax.set_xlim(left=0)
    ax.set_ylim(0, 103)
    return finish(ax, Scale(chosen.unit or "").axis("Age"), "Still working (%)", legend)


def mean_cumulative(fit: Fit, group: str | None = None, ax: Axes | None = None) -> Axes:
    """The mean number of failures that a vehicle has had, by its age."""
    ax, frame = begin(ax), fit.mean_cumulative
    rows = _thinned(frame[frame["group"] == (group or frame["group"].iloc[0])])
    band(ax, rows["age"], rows, drawstyle="steps-post")
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    return finish(ax, Scale(fit.unit or "").axis("Vehicle's age"), "Failures per vehicle")
