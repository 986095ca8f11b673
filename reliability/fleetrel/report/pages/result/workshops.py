"""A run's evidence on whether the workshops keep up."""

from fleetrel.report.page import Chart, Section
from fleetrel.report.pages.common import breakdown
from fleetrel.studies.run import Result

_OF_WORKSHOPS = (
    "visits",
    "bay_wait_hours",
    "bay_utilisation",
    "mechanic_utilisation",
    "labour_hours",
    "overtime_hours",
)


def services(result: Result) -> Section:
    about, rows, charts = result.about, result.elements.query("kind == 'service'"), []
    means = rows[rows["mean"].notna()].groupby("metric")["mean"]
    if means.min().get("on_time", 1.0) < 1:
        charts.append(Chart("services", "Services on time", "Short of the line, the workshop doesn't keep up."))
    if _ever(result, "backlog"):
        charts.append(Chart("backlog", "The backlog", "Services that are due and not begun: the mean in each step."))
    use = "interval_km" if means.max().get("interval_km", 0.0) > 0 else "interval_hours"
    columns = ("services", "on_time", use, "interval_days", "cost")
    table = breakdown(
        about, f"By service, over {about.horizon}", rows.assign(service=rows["element"]), "service", columns
    )
    return Section("Services", charts, [table] if table.rows else [])


def workshops(result: Result) -> Section:
    about, frame, charts, tables = result.about, result.workshops, [], []
    several = frame["workshop"].nunique() > 1
    hours = f"Means over the hours in which {'any' if several else 'the'} workshop is open."
    if result.summary["mean"]["bay_utilisation"] > 0:
        charts.append(Chart("bays", "Bays and their queue", "Means in each step."))
    if _ever(result, "mechanics_paid") or (charts and _ever(result, "mechanics_busy")):
        charts.append(Chart("mechanics", "Mechanics", hours))
    if several:
        charts += [Chart("workshops", "How busy each workshop is", "Where bays or mechanics are counted.")] * bool(
            charts
        )
    if several or (len(frame) and charts):
        table = breakdown(about, f"By workshop, over {about.horizon}", frame, "workshop", (*_OF_WORKSHOPS, "cost"))
        tables += [table.upright()] * bool(table.rows)
    return Section("Workshops" if several else "The workshop", charts, tables)


def _ever(result: Result, metric: str) -> bool:
    return bool((result.timeline["mean"][result.timeline["metric"] == metric] > 0).any())
