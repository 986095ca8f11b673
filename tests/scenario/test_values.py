"""The parsers that we wrote: each input gives the right value, or our own error."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrel
from fleetrel.errors import InputError
from fleetrel.scenario import describe, paths
from fleetrel.scenario.values.schedule import parse_schedule
from fleetrel.scenario.values.units import parse_quantity, parse_share
from fleetrel.scenario.yaml_text import read_value
from support import ROOT, SCENARIOS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
VANS = fleetrel.load(SCENARIOS / "delivery-vans.yaml")
AGENCY = fleetrel.load(ROOT / "tests/scenario/files/agency.yaml").edit({"strategies": None})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("15 000 km", 15000),
        ("15\u202f000,5 KM", 15000.5),
        ("1,500,000km", 1.5e6),
        ("1,5 h", 1.5),
        ("493.047 h", 493.047),
        ("1e3 mi", 1609.344),
        ("90 min", 1.5),
        ("1 month", 730),
        ("2 Weeks", 336),
        ("010 h", 10),
    ],
)
def test_a_quantity_is_read_as_it_was_meant(text, value):
    assert parse_quantity(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("15,000 km", "15000 or 15"),
        ("15.000 km", "15000 or 15"),
        ("15 00 km", "not a number"),
        (15000, "needs a unit"),
        ("3 m", "not a unit"),
        ("-3 h", "negative"),
        ("1e400 h", "finite"),
        ("1 h 30 min", "not a number"),
    ],
)
def test_a_doubtful_quantity_is_refused(text, told):
    with pytest.raises(InputError, match=told):
        parse_quantity(text)


def test_a_share_is_a_fraction_or_a_percentage():
    assert [parse_share(each) for each in ("30%", "30 %", 0.3, "0,3")] == [0.3] * 4
    with pytest.raises(InputError, match="0% to 100%"):
        parse_share(30)


def test_windows_merge_cross_midnight_and_wrap_round_the_week():
    schedule = parse_schedule([{"days": "Sat-Sun", "hours": "22:00–06:00"}, {"days": "monday", "hours": "6-8"}])
    assert schedule.windows == ((0, 8), (142, 150), (166, 168))
    assert schedule.days == 3
    assert parse_schedule({"hours": "00:00-12:00, 12:00-24:00"}).always


fragments = st.sampled_from(
    [*"0159 ,.-:%[]{}&*!|>'\"\n#²٣", "km", "h", "e9", "mon", "fri", "24:00", "<<: ", "a: ", "- ", "%YAML 1.3\n", "\\U"]
)
texts = st.text(max_size=12) | st.lists(fragments, max_size=10).map("".join)
scalars = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | texts
    | st.sampled_from(["5 h", "0 km", "9 years", "new", "repair", 0, 1])
)
keys = (
    st.sampled_from(["days", "hours", "weibull", "mixture", "shape", "mean", "do", "share", "stock", "values"]) | texts
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=6
)
every_path = sorted({path.rsplit(".", cut)[0] for path in paths.settings(VANS.document) for cut in range(4)})


@seeded
@given(values)
def test_any_value_gives_a_result_or_our_own_error(value):
    with contextlib.suppress(InputError):
        assert parse_quantity(value).value >= 0
    with contextlib.suppress(InputError):
        assert 0 < parse_schedule(value).weekly_hours <= 168


@seeded
@given(texts)
def test_any_yaml_gives_plain_data_or_our_own_error(text):
    with contextlib.suppress(InputError):
        assert isinstance(read_value(text), str | int | float | list | dict | None)


@seeded
@given(st.sampled_from(every_path) | texts, st.sampled_from(["", ".0", ".x", "."]), values)
def test_any_change_gives_a_scenario_or_our_own_error(path, suffix, value):
    with contextlib.suppress(fleetrel.ScenarioError):
        assert VANS.edit({path + suffix: value}).horizon.value > 0


agency_paths = sorted({path.rsplit(".", cut)[0] for path in paths.settings(AGENCY.document) for cut in range(3)})
near_misses = st.sampled_from(["north", "standard", "retire", "hidden", "never", "0%", "1 Apr", "9 days", "5 чел.-ч"])


@seeded
@given(st.sampled_from(agency_paths), values | near_misses)
def test_any_change_to_a_depot_is_said_back_or_gives_our_own_error(path, value):
    with contextlib.suppress(fleetrel.ScenarioError):
        changed = AGENCY.vary({path: value})
        assert describe.inputs(changed)
        assert all(note.endswith(".") for note in describe.doubts(changed))
