"""Dates, demand, mechanics and workshops: what each key resolves to, and what is refused."""

import pickle
from datetime import date

import pytest

import fleetrel
from fleetrel.scenario import describe, inputs
from fleetrel.scenario.settings import is_whole
from fleetrel.scenario.values.units import Clock
from support import ROOT, WEIBULL, one_part

FILES = ROOT / "tests/scenario/files"
AGENCY = fleetrel.load(FILES / "agency.yaml")
PART = {"life": WEIBULL}
WEEKDAYS = {"days": "mon-fri", "hours": "08:00-16:00"}
PEAKS = [{"days": "mon", "hours": "06:00-22:00", "vehicles": 1}, {"days": "mon", "hours": "7-9", "vehicles": 3}]


def test_the_largest_window_applies_and_a_years_distance_gives_the_speed():
    truck = one_part(PART, truck={"vehicles": 4, "required": PEAKS, "distance_per_year": "36500 km"}).fleet["truck"]
    assert truck.duties.demand == ((6, 7, 1), (7, 9, 3), (9, 22, 1))
    assert truck.schedule.windows == ((6, 22),)
    assert truck.speed == pytest.approx(4 * 700 / 20)  # km a week, over hours of duty
    assert truck.mean_pace(Clock.ODOMETER) * 8760 == pytest.approx(36500)


def test_selling_vehicles_does_not_shorten_the_routes():
    smaller = AGENCY.vary({"fleet.standard.vehicles": 100})
    assert smaller.fleet["standard"].speed == AGENCY.fleet["standard"].speed
    assert AGENCY.edit({"fleet.standard.vehicles": 100}).fleet["standard"].speed < smaller.fleet["standard"].speed


def test_pooled_types_share_one_set_of_duties():
    fleet = {
        "hybrid": {"vehicles": 3, "duties_of": "diesel"},
        "diesel": {"vehicles": 2, "required": 4, "runs": WEEKDAYS, "distance_per_day": "160 km"},
    }
    scenario = pickle.loads(pickle.dumps(fleetrel.Scenario(horizon="1 year", fleet=fleet, elements={"part": PART})))
    duties = scenario.fleet["hybrid"].duties
    assert (duties.leader, duties.size, duties.peak, duties.speed, duties.use_share) == ("diesel", 5, 4, 20, 0.8)
    assert not duties.postpone_is_set
    assert scenario.vary({"fleet.diesel.postpone_at_most": "7 days"}).fleet["hybrid"].duties.postpone_is_set


def test_overlapping_shifts_add_at_their_mean_rate():
    shifts = [
        {"days": "sun", "hours": "22:00-06:00", "mechanics": 1, "labor_per_hour": 90},
        {"days": "mon", "hours": "04:00-12:00", "mechanics": 3},
        {"days": "tue", "mechanics": 0},
    ]
    [shop] = one_part(PART, workshop={"shifts": shifts}, costs={"labour_per_hour": 50}).all_workshops.values()
    assert shop.staffing == ((0, 4, 1, 90), (4, 6, 4, 60), (6, 12, 3, 50), (166, 168, 1, 90))
    assert (shop.open.windows, shop.paid_hours, shop.bays) == (((0, 12), (166, 168)), 32, None)


def test_each_workshop_has_its_own_rate_and_working_day():
    north, dealer = AGENCY.all_workshops["north"], AGENCY.all_workshops["dealer"]
    assert north.overflow_after == pytest.approx(4 * 80 / 6)
    assert (dealer.counted, dealer.staffing[0]) == (False, (8, 17, None, 150))


@pytest.mark.parametrize(
    ("job", "hours"),
    [
        ({"time": "2 days"}, 16),
        ({"time": "48 h", "crew": 2}, 48),
        ({"labour": "1 week", "crew": 4}, 10),
        ({"time": "20 чел.-ч", "crew": 2}, 10),
        ({"time": {"uniform": {"min": "2 person-hours", "max": "6 man-hours"}}, "crew": 2}, 2),
        ({"time": {"uniform": {"min": "4 h", "max": "2 days"}}}, 10),
        ({"time": "1 year"}, 40 * 365 / 7),
        ({"time": fleetrel.sensor(fleetrel.sensors.Constant(3), "days")}, 24),
    ],
)
def test_a_jobs_time_is_in_working_hours_whatever_the_strategy(job, hours):
    scenario = one_part(PART | {"new": job}, workshop={"open": WEEKDAYS}).vary({"workshop.open": "always"})
    assert scenario.time_of(scenario.elements["part"].new).mean == pytest.approx(hours, rel=1e-6)


@pytest.mark.parametrize("start", ["2027-07-01", "01.07.2027", "1 Jul 2027", "July 1st, 2027", date(2027, 7, 1)])
def test_dates_are_read_in_any_plain_spelling(start):
    services = {"A": {"dates": ["Oct 1", "1 апреля"]}}
    seasons = {"winter": {"months": "dec-feb", "wear": {"part": 2}}, "dust": {"months": [7], "wear": {"part": 3}}}
    scenario = one_part(PART, start=start, services=services, seasons=seasons)
    assert (scenario.start, scenario.services["A"].dates) == (date(2027, 7, 1), ((4, 1), (10, 1)))
    assert scenario.monthly_wear("part") == (2, 2, 1, 1, 1, 1, 3, 1, 1, 1, 1, 2)


def test_a_service_is_grounded_by_a_share_or_a_limit():
    services = {name: {"every": "99 h", "ground_after": name} for name in ("150%", "2 days")}
    share, limit = one_part(PART, services=services).services.values()
    assert (share.ground_share, share.ground_limit) == (1.5, ())
    assert (limit.ground_share, limit.ground_limit[0].value) == (None, 48)


def test_a_scenario_typed_in_russian_is_read():
    scenario = fleetrel.load(FILES / "as-typed-in-russian.yaml")
    means = [element.life.mean for element in scenario.elements.values()]
    assert means == pytest.approx([300_000, 90_000, 40_000, 50_000], rel=1e-3)
    assert scenario.time_of(scenario.elements["двигатель"].refurbished).mean == 20
    assert (scenario.fleet["КамАЗ-65115"].schedule.weekly_hours, scenario.horizon.value) == (45, 8 * 8760)


def test_a_rate_has_a_unit_and_a_longer_life_lowers_it():
    scenario = one_part({"life": {"exponential": {"rate": "2 per 1000 h"}}})
    assert scenario.elements["part"].life.mean == pytest.approx(500)
    doubled = scenario.edit(inputs.scaled(scenario, *inputs.input_paths(scenario), 2))
    assert doubled.elements["part"].life.mean == pytest.approx(1000)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"start": "03/04/2027"}, "start: .*like 2027-07-01"),
        ({"start": "2027-02-30"}, "start: .*not a date"),
        ({"seasons.summer.wear.starter": 2, "seasons.summer.months": "feb-aug"}, "summer.wear.starter: winter sets"),
        ({"seasons.winter.wear": {"startr": 2}}, "did you mean 'starter'"),
        ({"seasons.winter.months": "dez"}, "did you mean 'dec'"),
        ({"fleet.standard.required.1.vehicles": 111}, "required: .*only 110"),
        ({"fleet.standard.required": 90}, "would run all day"),
        ({"fleet.standard.runs": "always"}, "runs: the hours under required"),
        ({"fleet.standard.distance_per_day": "9 km"}, "not both"),
        ({"fleet.standard.duties_of": "articulated"}, "required: with duties_of"),
        ({"fleet.van": {"duties_of": "van"}}, "no duties of its own"),
        ({"fleet.van": {"duties_of": "standrd"}}, "did you mean 'standard'"),
        ({"fleet.standard.condition": "hills"}, "add it under conditions"),
        ({"fleet.standard.workshop": "nort"}, "did you mean 'north'"),
        ({"elements.engine.new.workshop": "centrl"}, r"engine\.new\.workshop: .*did you mean 'central'"),
        ({"seasons.winter.wear.starter": "+80%"}, "write 80% more as 1.8"),
        ({"fleet.standard.resale": "10%"}, "loses_per_year"),
        ({"fleet.standard.reserve": "20%"}, "a whole number"),
        ({"fleet.standard.retire_at": "12 years or 500000 mi"}, "write a list"),
        ({"workshops.north.productive": 75}, "write 75%"),
        ({"workshops.north.shifts.0.hours": "7-3pm"}, "not a range of hours"),
        ({"workshops.north.shifts.0.hours": "7am-15pm"}, "no 15 pm"),
        ({"workshops.north.shifts": [{"mechanics": 1}] * 201}, "from 1 to 200 entries"),
        ({"fleet.standard.required": [{"vehicles": 1}] * 201}, "from 1 to 200 entries"),
        ({"workshops": {f"w{n}": {} for n in range(101)}}, "the limit is 100"),
        ({"seasons": {f"s{n}": {} for n in range(101)}}, "the limit is 100"),
        ({"services.fire test.dates": ["1 Apr"] * 367}, "366 dates"),
        ({"elements.starter.modes": {f"m{n}": {"share": 1 / 201} for n in range(201)}}, "200 modes"),
        ({"elements.starter.on_failure": ["new"] * 101}, "100 rules"),
        ({"workshop.bays": 3}, "workshops.NAME.bays"),
        ({"workshops.nort.bays": 3}, "did you mean 'north'"),
        ({"workshops.north.mechanics": 3}, "shifts.0.mechanics"),
        ({"workshops.north.shifts": {"mechanics": 0}}, "no work would ever be done"),
        ({"workshops.north.shifts.0.mechanics": None}, "required"),
        ({"workshops.north.overflow.to": "north"}, "itself"),
        ({"workshops.north.overtime.pay": "50%"}, "time and a half is 1.5"),
        ({"workshops.north.productive": 0}, "no job would ever end"),
        ({"services.A.time": "4 h"}, "labour is time × crew"),
        ({"services.A.labour": {"uniform": {"min": "20 h", "max": "1 day"}}}, "a working day is 13.33 h"),
        ({"services.A.dates": "1 Apr"}, "every or dates"),
        ({"services.fire test.dates": "29 Feb"}, "every year has"),
        ({"services.A.ground_after": 10}, "needs a unit"),
        ({"services.B": {"time": "1 h"}}, "say when it falls due"),
        ({"elements.starter.ground_after": "3 days"}, "counts from a deferred failure"),
        ({"elements.starter.life": "9 чел.-ч"}, "person-hours are for a job"),
        ({"elements.starter.life": {"exponential": {"rate": 0.00002}}}, "a rate needs a unit"),
    ],
)
def test_a_mistake_is_refused_with_a_remedy(changes, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        AGENCY.vary(changes)


def test_studies_know_the_new_settings():
    assert all(map(is_whole, ["workshops.north.shifts.1.mechanics", "fleet.standard.required.1.vehicles"]))
    found = set(inputs.input_paths(AGENCY))
    wanted = ["services.A.inspects.brakes.above", "fleet.standard.retire_at", "workshops.dealer.labour_per_hour"]
    assert found >= {*wanted, "elements.cooling.repair.price", "seasons.winter.wear.starter"}
    moved = AGENCY.edit({key: new for path in sorted(found) for key, new in inputs.scaled(AGENCY, path, 1.1).items()})
    assert moved.services["A"].inspections["brakes"].above == pytest.approx(0.88)
    assert moved.elements["cooling"].repair.price == pytest.approx(385, rel=1e-4)


def test_a_depot_is_said_back():
    said = {row.name: row.understood for row in describe.inputs(AGENCY)}
    assert "from Thursday 2027-07-01" in said["horizon"]
    assert "needs 94 on Mon-Fri 06:00-09:00 and 15:00-19:00" in said["standard"]
    assert "38,000 mi a year" in said["standard"]
    assert "a shift of 6 mechanics on Sun-Thu 21:00-05:00 at 68 an hour" in said["north"]
    assert "480 h a week, which is 12 people" in said["north"]
    assert "takes 9.333\u00a0h with a crew of 3, or 28 person-h" in said["C"]
    assert said["winter"].startswith("Dec-Feb; starter ages 1.8 times")
    [note] = describe.doubts(AGENCY)
    assert note.startswith("The new stock of transmission is never used")


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"fleet.standard.distance_per_year": "3800000 mi"}, "check its distance"),
        ({"fleet.standard.retire_at": "8 years"}, "replaced at the very start"),
        ({"services.mid-life.at": "600000 mi"}, "retires before its service"),
        ({"services.mid-life.at": ["250000 mi", "400000 mi"]}, "only the shorter counts"),
        ({"elements.engine.new.crew": 9}, "more than any shift"),
        ({"elements.engine.refurbished.life_factor": 85}, "needs its % sign"),
    ],
)
def test_a_likely_slip_is_noted(changes, told):
    assert told in " ".join(describe.doubts(AGENCY.vary(changes)))


@pytest.mark.parametrize(
    ("days", "hours", "said"),
    [
        ("weekdays", "7am-3:30pm", "Mon-Fri 07:00-15:30 (42.5 h a week)"),
        ("weekends", "0600-1400", "Sat-Sun 06:00-14:00 (16 h a week)"),
        ("daily", "12 pm - 12 am", "Mon-Sun 12:00-24:00 (84 h a week)"),
        ("mon-thu", "10 p.m. to 6 a.m.", "Mon-Thu 22:00-06:00 (32 h a week)"),
    ],
)
def test_hours_are_read_as_depots_write_them(days, hours, said):
    scenario = one_part(PART, workshop={"open": {"days": days, "hours": hours}})
    assert any(f"open {said}" in row.understood for row in describe.inputs(scenario))


def with_roster(folder, text, **rest):
    (folder / "r.csv").write_text(text, encoding="utf-8")
    return one_part(PART, truck={"roster": str(folder / "r.csv")}, **rest)


def test_a_roster_gives_conditions_and_vehicles_that_are_down(tmp_path):
    text = "vehicle,age (years),Condition,Status,Back in\nA,1,HILLS,in the shop,3 days\nB,2,,active,\n"
    scenario = with_roster(tmp_path, text, conditions={"hills": {"share": 1}})
    assert [(each.condition, each.back_in) for each in scenario.rosters["truck"].vehicles] == [("hills", 72), (None, 0)]
    assert "'Status' in r.csv looks like a status" in list(describe.doubts(scenario))[-1]
    with pytest.raises(fleetrel.ScenarioError, match="did you mean 'hill'"):
        scenario.vary({"conditions": {"hill": {"share": 1}}})


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("status", "Out of service"),
        ("Vehicle state", "SOLD"),
        ("in service", "no"),
        ("down", "x"),
        ("статус", "в ремонте"),
    ],
)
def test_a_vehicle_that_a_roster_calls_down_does_not_start_up(tmp_path, header, cell):
    with pytest.raises(fleetrel.ScenarioError, match=r"line 3.*back in \(days\)"):
        with_roster(tmp_path, f"vehicle,age (years),{header}\nA,1,\nB,2,{cell}\n")


def test_a_jobs_days_are_those_of_the_workshop_that_it_names():
    services = {
        "own": {"at": "1 month", "time": "1 week"},
        "sent": {"at": "1 month", "time": "1 week", "workshop": "b"},
    }
    workshops = {"a": {"open": {"hours": "05:00-23:00"}}, "b": {"open": WEEKDAYS}}
    scenario = one_part(PART, services=services, workshops=workshops).vary({"workshops.b.open": "always"})
    assert [scenario.time_of(job).mean for job in scenario.services.values()] == pytest.approx([7 * 18, 40])
    assert "at b, a day is 8 h and a week 40 h" in describe.inputs(scenario)[0].understood
