"""Whatever the input, the outcome is a usable result or one of our own errors."""

import json
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleetrel.errors import InputError
from fleetrel.fitting import ACTIONS, LAWS, fit, fit_history

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

ages = st.integers(0, 60) | st.integers(1, 10**6) | st.floats(allow_infinity=False) | st.none()
laws = st.none() | st.sampled_from(list(LAWS))
pieces = ["km", "failed", "1", "0", "25", "1e999", *',;\t".\n\r\0 -', "да", "Total", "sep=;", "PK\3\4"]
orders = st.tuples(
    st.sampled_from("aab"),
    st.none() | st.dates().map(str) | st.integers(45_000, 45_020),
    ages,
    st.sampled_from([*ACTIONS, "new", "repair", ""]),
    st.sampled_from(["pump", "pump", "fan", ""]),
    st.sampled_from(["left", "right", ""]),
    ages,
)


def check(fitted):
    assert (fitted.summary["low"] <= fitted.summary["value"] + 1e-9).all()
    assert (fitted.summary["high"] >= fitted.summary["value"] - 1e-9).all()
    json.dumps([fitted.to_dict(), repr(fitted), len(fitted.kaplan_meier)], allow_nan=False)
    json.dumps([fitted.scenario(), fitted.scenario_yaml()], allow_nan=False)


@quick
@given(st.binary() | st.lists(st.sampled_from(pieces)).map(lambda parts: f"km,failed\n{''.join(parts)}".encode()))
def test_any_file(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(data)
    with suppress(InputError):
        check(fit(path, "km", "failed"))


@quick
@given(st.lists(st.tuples(ages, st.booleans(), st.just(0) | ages), min_size=2), laws)
def test_any_lives(rows, law):
    with suppress(InputError):
        check(fit(pd.DataFrame(rows, columns=["km", "failed", "entry"]), "km", "failed", "entry", law))


@quick
@given(
    st.lists(orders, min_size=1, max_size=25),
    st.sets(st.sampled_from(["date", "element", "position", "duration"])),
    st.none() | st.tuples(st.just(0) | ages, ages),
    st.sampled_from(["km", "km", None]),
    st.booleans(),
)
def test_any_orders(rows, mapped, window, meter, from_new):
    table = pd.DataFrame(rows, columns=["vehicle", "date", "km", "action", "element", "position", "duration"])
    roster = window and pd.DataFrame({"vehicle": list("abc"), "start": window[0], "end": window[1]})
    options = {"meter": meter, "roster": roster, "from_new": from_new, **{name: name for name in mapped}}
    with suppress(InputError):
        check(fit_history(table, actions={name: name for name in ACTIONS}, duration_unit="h", **options))
