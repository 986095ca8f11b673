"""A page as HTML: one file, with its charts inline and no scripts."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fleetrel.report.page import Chart, Page, split_interval, split_path

_TEMPLATES = Environment(
    loader=PackageLoader("fleetrel.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def _breakable(text: str) -> Markup:
    return Markup("<wbr>").join(split_path(text))


_TEMPLATES.filters["breakable"] = _breakable
_TEMPLATES.filters["cell"] = split_interval


def whole_page(result: object, page: Page) -> str:
    return _TEMPLATES.get_template("report.html").render(page=page, draw=lambda chart: _svg(result, chart))


def fragment(page: Page) -> str:
    """The answer and its tables, for a notebook."""
    return _TEMPLATES.get_template("notebook.html").render(page=page)


def _svg(result: object, chart: Chart) -> Markup:
    from fleetrel.report import charts
    from fleetrel.report.charts.svg import as_svg

    return Markup(as_svg(lambda ax: getattr(charts, chart.name)(result, *chart.arguments, ax=ax), repr(chart)))
