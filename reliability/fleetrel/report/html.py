"""A page as HTML: one file, with its charts inline and no scripts."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fleetrel.report.page import Chart, Page, Section, split_interval, split_path

_SHORT_TABLE = 12  # rows
_TEMPLATES = Environment(
    loader=PackageLoader("fleetrel.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def _breakable(text: str) -> Markup:
    return Markup("<wbr>").join(split_path(text))


_TEMPLATES.filters["breakable"] = _breakable
_TEMPLATES.filters["cell"] = split_interval


def whole_page(result: object, page: Page) -> str:
    """The answer on one page, with its first table if that is short. All the rest is in sections that fold."""
    first = [table for table in page.tables[:1] if len(table.rows) <= _SHORT_TABLE]
    rest = [Section("In figures", tables=tables) for tables in [page.tables[len(first) :]] if tables]
    parts = {"The evidence": [*page.evidence, *rest], "How far to trust it": list(page.trust)}
    return _TEMPLATES.get_template("report.html").render(
        page=page,
        first=first,
        parts={title: sections for title, sections in parts.items() if sections},
        draw=lambda chart: _svg(result, chart),
    )


def fragment(page: Page) -> str:
    """The answer and its tables, for a notebook."""
    return _TEMPLATES.get_template("notebook.html").render(page=page)


def _svg(result: object, chart: Chart) -> Markup:
    from fleetrel.report import charts
    from fleetrel.report.charts.svg import as_svg

    return Markup(as_svg(lambda ax: getattr(charts, chart.name)(result, *chart.arguments, ax=ax), repr(chart)))
