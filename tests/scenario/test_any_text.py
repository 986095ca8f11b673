"""The readers of dates, hours, rates and amounts, on text that is nearly right."""

import contextlib
import math
import random
from datetime import date, timedelta

import pytest

from fleetrel.errors import InputError
from fleetrel.scenario.values import dates, schedule, units
from fleetrel.scenario.values.measures import parse_price

TRIES = 1_500
PIECES = [*"0123456789 .,:;-–/+%$eк²٣\n", "am", "pm", "to", "per", "or", "24", "00", "1e308", "9" * 30, "may", "k"]


def is_week(hours):
    return 0 < schedule.on_days(frozenset([6]), hours).weekly_hours <= 48


READERS = [
    (dates.parse_date, ["2027-07-01", "1 July 2027", "01.07.2027"], lambda day: isinstance(day, date)),
    (dates.parse_day_of_year, ["1 Apr", "Feb 28th", "31 дек"], lambda day: date(2001, *day)),
    (dates.parse_months, ["dec-feb", "1, 2", "июн-авг"], lambda months: months and months <= set(range(1, 13))),
    (schedule.parse_days, ["mon-fri", "weekends, пн"], lambda days: days and days <= set(range(7))),
    (schedule.parse_hours, ["06:00-09:00, 15-19", "7am-3:30pm", "2200-0600"], is_week),
    (units.parse_rate, ["0.00002 per km", "2 / 100k mi"], lambda rate: math.isfinite(rate.number)),
    (units.parse_work, ["20 чел.-ч", "1,5 man-hours", "2 days"], lambda work: 0 <= work.value < math.inf),
    (units.parse_share, ["30%", "0,3"], lambda share: 0 <= share <= 1),
    (parse_price, ["$1,250.50", "15 тыс. руб."], lambda price: 0 <= price < math.inf),
]


@pytest.mark.parametrize(("read", "samples", "sound"), READERS, ids=[each[0].__name__ for each in READERS])
def test_mistyped_text_gives_a_sound_value_or_our_own_error(read, samples, sound):
    chance = random.Random(1)
    assert all(sound(read(sample)) for sample in samples)
    for _ in range(TRIES):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 3)):
            place = chance.randint(0, len(text))
            text = text[:place] + chance.choice(["", chance.choice(PIECES)]) + text[place + chance.randint(0, 2) :]
        with contextlib.suppress(InputError):
            assert sound(read(text)), text


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d 00:00"])
def test_a_date_reads_back(form):
    for day in (date(2027, 1, 1) + timedelta(days) for days in range(0, 800, 7)):
        assert dates.parse_date(day.strftime(form)) == day
