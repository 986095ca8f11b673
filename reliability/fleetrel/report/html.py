"""A page as HTML: one file, with its charts inline and no scripts."""

import re
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fleetrel.report.page import Chart, Page, Section, split_interval, split_path

_SHORT_TABLE = 15  # rows
_TEMPLATES = Environment(
    loader=PackageLoader("fleetrel.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def _breakable(text: str) -> Markup:
    """Return `text` escaped, and marked so that a dotted path may wrap and a date may not."""
    escaped = str(Markup("<wbr>").join(split_path(text)))
    return Markup(re.sub(r"(^|(?<= to ))\d{4}-\d\d-\d\d", r"<time>\g<0></time>", escaped))


_TEMPLATES.filters["breakable"] = _breakable
_TEMPLATES.filters["cell"] = split_interval


def whole_page(result: object, page: Page) -> str:
    """The answer on one page, with its first table if that is short. All the rest is in sections that fold."""
    first = [table for table in page.tables[:1] if len(table.rows) <= _SHORT_TABLE]
    rest = [
        Section(table.title or "In figures", tables=[replace(table, title="")]) for table in page.tables[len(first) :]
    ]
    evidence = [part for part in (*page.evidence, *rest) if part.charts or any(table.rows for table in part.tables)]
    parts = {"The evidence": evidence, "How far to trust it": page.trust}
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
