"""A scenario as it was understood, for `fleetrel check` and a notebook."""

from fleetrel.report.digits import counted, listing
from fleetrel.report.page import Page, TextTable, input_tables
from fleetrel.scenario import Scenario, describe
from fleetrel.scenario.keys.options import New, Option
from fleetrel.scenario.wording.values import mean, money, other_keys

_MOST_IN_WORDS = 20  # elements
_MOST_NAMED = 10
_COLUMNS = ("Element", "Count", "Mean life", "Failure", "Gets", "Price", "Time", "Stock", "Lead time", "Also")
_IN_COLUMNS = "life count needed effect on_failure new refurbished repair"
_OF_OPTION = "price time labour stock lead_time turnaround"


def page(scenario: Scenario) -> Page:
    """The tables and notes that `fleetrel check` prints."""
    size = counted(sum(scenario.sizes.values()), "vehicle")
    return Page(scenario.title, size, answer=[], cautions=notes(scenario), tables=tables(scenario))


def tables(scenario: Scenario) -> list[TextTable]:
    """Return a `scenario`'s inputs in words, and its laws. Many elements are one table, with their plainest laws."""
    inputs, laws = describe.inputs(scenario), describe.laws(scenario)
    most = len(inputs) + len(laws)
    if len(scenario.elements) <= _MOST_IN_WORDS:
        return input_tables(inputs, laws, most)
    lives = {f"elements.{name}.life" for name in scenario.elements}
    laws = [row for row in laws if not (row.key in lives and row.law == "exponential")]
    words, of_laws = input_tables([row for row in inputs if row.section != "Elements"], laws, most)
    rows = [(name, *_cells(scenario, name)) for name in scenario.elements]
    return [words, TextTable.of("Elements", _COLUMNS, rows, "lrrllrrrrl", most), of_laws]


def notes(scenario: Scenario) -> list[str]:
    """Return a `scenario`'s doubts, and the parts for which every job waits."""
    unstocked = [
        name for name, element in scenario.elements.items() if any(map(_always_waits, element.options.values()))
    ]
    found = list(describe.doubts(scenario))
    if unstocked:
        names = listing(unstocked, most=_MOST_NAMED)
        found.append(f"These parts have a lead time and no stock, so every job waits for an order: {names}.")
    return found


def _always_waits(option: Option) -> bool:
    return isinstance(option, New) and bool(option.lead_time and option.lead_time.mean) and not option.total_stock


def _cells(scenario: Scenario, name: str) -> tuple[str, ...]:
    """The price, time and shelf are those of the first option that a failure gets."""
    element, positions = scenario.elements[name], scenario.positions(name)
    responses = list(dict.fromkeys(response for rule in element.rules for response in rule.do))
    first = next(response for response in (*responses, *element.options) if response in element.options)
    option = element.options[first]
    stock = option.total_stock if isinstance(option, New) and option.stock is not None else ""
    count = f"{element.needed} of {element.count}" if element.needed else str(element.count)
    effects = dict.fromkeys(mode.effect.replace("_", " ") for mode in element.failure_modes.values())
    wait = getattr(option, "lead_time", None) or getattr(option, "turnaround", None)
    others = [
        f"{key} {phrase}"
        for key, other in element.options.items()
        for phrase in other_keys(other, _OF_OPTION if key == first else "")
    ]
    return (
        count if positions == element.count else f"{positions // element.count} × {count}",
        mean(element.life),
        "backed up" if scenario.has_backup(name) and not element.hides else ", ".join(effects),
        ", ".join(responses),
        money(option.price),
        mean(scenario.time_of(option)),
        str(stock),
        "" if wait is None else "never" if wait.law == "never" else mean(wait),
        "; ".join([*others, *other_keys(element, _IN_COLUMNS)]),
    )
