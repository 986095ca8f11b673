"""The search of many settings, against renewal theory, Sherbrooke's example and dynamic programming."""

import math
import signal

import numpy as np
import pytest
from scipy import integrate, stats

import fleetrel
from fleetrel.errors import InputError
from fleetrel.studies.optimize import marginal
from support import SCENARIOS, WEIBULL, exponential

YEAR = 8766


def wearing_parts(count, seed=1):
    """By name: a shape, a scale in hours, a price, and what a failure adds."""
    random = np.random.default_rng(seed)
    shapes, scales = random.uniform(1.2, 4, count).round(1), random.uniform(8000, 30000, count).round(-2)
    prices = random.uniform(100, 2000, count).round()
    rows = zip(shapes, scales, prices, (prices * random.uniform(0.5, 10, count)).round(), strict=True)
    return {f"part {number}": tuple(map(float, row)) for number, row in enumerate(rows)}


def fleet_of(parts, vehicles=10, time="0 h", **rest):
    elements = {
        name: {
            "life": {"weibull": {"shape": shape, "scale": f"{scale} h"}},
            "failure_cost": extra,
            "new": {"price": price, "time": time},
        }
        for name, (shape, scale, price, extra) in parts.items()
    }
    return fleetrel.Scenario(horizon="5 years", fleet={"truck": {"vehicles": vehicles}}, elements=elements, **rest)


def cost_rates(shape, scale, price, extra):
    """Barlow and Proschan's cost an hour, at each of a fine grid of ages. The last is as good as never."""
    ages = np.linspace(0, 12 * scale, 24001)
    surviving = np.exp(-((ages / scale) ** shape))
    return ages[1:], (price + extra * (1 - surviving[1:])) / integrate.cumulative_trapezoid(surviving, ages)


def excess_over_optimum(parts, best):
    found = least = 0.0
    for name, part in parts.items():
        ages, rates = cost_rates(*part)
        age = best[f"elements.{name}.replace_at"]
        found, least = found + np.interp(float(age[:-2]) if age else math.inf, ages, rates), least + rates.min()
    return found / least - 1


def by_own_formula(parts, more_a_job):
    """Each part's best age if it were alone, where each job costs so much more than its part."""
    curves = {name: cost_rates(*part[:2], part[2] + more_a_job, part[3]) for name, part in parts.items()}
    return {f"elements.{name}.replace_at": f"{ages[rates.argmin()]:.0f} h" for name, (ages, rates) in curves.items()}


def pools(pipelines, prices, **rest):
    """Standby vehicles keep the demand steady, so each pipeline is Poisson, and each backorder is a vehicle down."""
    duties = 10
    elements = {
        f"item {number}": {
            "life": exponential(f"{duties * 500 / pipeline} h"),
            "new": {"price": price},
            "refurbished": {"stock": 0, "turnaround": "500 h"},
            "on_failure": "refurbished",
        }
        for number, (pipeline, price) in enumerate(zip(pipelines, prices, strict=True))
    }
    fleet = {"jet": {"vehicles": duties + math.ceil(1.5 * sum(pipelines)) + 10, "required": duties}}
    return fleetrel.Scenario(horizon="20000 h", warm_up="500 h", fleet=fleet, elements=elements, **rest)


def backorders(pipeline, stock):
    counts = np.arange(200)
    return float(stats.poisson.pmf(counts, pipeline) @ np.maximum(counts - stock, 0))


def least_by_dynamic_programming(losses, prices, budget):
    """Each of `losses` is by level of stock. Prices are whole numbers."""
    best = np.zeros(budget + 1)
    for own, price in zip(losses, prices, strict=True):
        levels = range(min(len(own), budget // price + 1))
        rows = [np.r_[np.full(n * price, np.inf), best[: budget + 1 - n * price] + own[n]] for n in levels]
        best = np.min(rows, axis=0)
    return best[-1]


def generated_list(seed, count=25):
    """Pipelines, prices and a budget."""
    random = np.random.default_rng(seed)
    pipelines = np.exp(random.uniform(-2, 1.8, count)).round(2).tolist()
    prices = np.exp(random.uniform(0, 4.6, count)).round().astype(int).tolist()
    return pipelines, prices, int(random.uniform(0.7, 1.8) * np.dot(pipelines, prices))


def backorders_for_budget(pipelines, prices, budget):
    scenario, limit = pools(pipelines, prices), f"stock_investment <= {budget}"
    found = fleetrel.optimize(scenario, ["elements.*.refurbished.stock"], maximize="availability", subject_to=limit)
    assert found.stock["investment"].sum() == np.dot(list(found.best.values()), prices) <= budget
    return sum(map(backorders, pipelines, found.best.values())), found


SHERBROOKE = [1] * 11 + [10] * 11, [1000, *[100] * 10] * 2, 22000


def curve_of(pipelines, prices):
    stores = [marginal.Store(0, 1.0, pipeline, pipeline) for pipeline in pipelines]
    options = [marginal.options_at(store, 1, marginal.backorders) for store in stores]
    investments = [own.counts[:, 0] * price for own, price in zip(options, prices, strict=True)]
    return marginal.Curve([own.losses for own in options], investments)


def least_backorders(pipelines, prices, budget):
    losses = [[backorders(pipeline, stock) for stock in range(30)] for pipeline in pipelines]
    return least_by_dynamic_programming(losses, prices, budget)


@pytest.mark.parametrize(
    ("mean", "variance", "law"),
    [
        (3, 3, stats.poisson(3)),
        (4, 2, stats.binom(8, 0.5)),
        (2, 6, stats.nbinom(1, 1 / 3)),
        (900, 900, stats.poisson(900)),
    ],
)
def test_a_pipeline_has_the_law_of_its_moments(mean, variance, law):
    chances = marginal.chances_of(mean, variance)
    assert chances == pytest.approx(law.pmf(range(len(chances))), abs=1e-5)
    assert chances.sum() > 0.9999


@pytest.mark.parametrize("seed", range(12))
def test_marginal_analysis_comes_near_dynamic_programming(seed):
    pipelines, prices, budget = generated_list(seed)
    stocks = curve_of(pipelines, prices).best_within(budget)
    assert stocks @ prices <= budget
    assert sum(map(backorders, pipelines, stocks)) <= 1.03 * least_backorders(pipelines, prices, budget)


def test_sherbrookes_22_items():
    found, result = backorders_for_budget(*SHERBROOKE)
    assert found <= 1.03 * 8.016
    frontier = result.frontier
    assert len(frontier) > 8
    assert frontier["stock_investment"].is_monotonic_increasing
    assert frontier["availability"].is_monotonic_increasing
    lists = frontier[list(result.best)].astype(int).to_numpy()
    assert lists @ SHERBROOKE[1] == pytest.approx(frontier["stock_investment"])
    vehicles = result.about.vehicles
    expected = [1 - sum(map(backorders, SHERBROOKE[0], stocks)) / vehicles for stocks in lists]
    assert list(frontier["availability"]) == pytest.approx(expected, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_generated_list_comes_near_dynamic_programming(seed):
    assert backorders_for_budget(*generated_list(seed))[0] <= 1.03 * least_backorders(*generated_list(seed))


@pytest.mark.slow
def test_80_ages_cost_within_1_percent_of_the_exact_optimum():
    parts = wearing_parts(80)
    found = fleetrel.optimize(fleet_of(parts))
    assert excess_over_optimum(parts, found.best) < 0.01
    covered = 0
    for row in found.changes.itertuples():
        ages, rates = cost_rates(*parts[row.setting.split(".")[1]])
        covered += row.low <= 10 * YEAR * (rates[-1] - np.interp(float(row.best[:-2]), ages, rates)) <= row.high
    assert covered > 0.85 * len(found.changes) > 50


@pytest.mark.slow
def test_ages_that_share_a_small_workshop_beat_each_parts_own_formula():
    parts = wearing_parts(30)
    scenario = fleet_of(parts, 40, "9 h", workshop={"bays": 1}, costs={"downtime_per_hour": 100})
    found = fleetrel.optimize(scenario)
    rivals = {"formula": scenario.vary(by_own_formula(parts, 9 * 100)), "found": scenario.vary(found.best)}
    compared = fleetrel.compare(rivals, 5)
    assert compared.best == "found"
    assert found.summary["mean"]["bay_utilisation"] < 0.9
    assert found.differences["high"]["long_run_cost"] < 0


def graves_backorders(central, bases, rates, turnaround, transfer):
    """Graves's exact model: what the centre owes is shared out binomially, on top of what is on its way."""
    counts, total = np.arange(40), 0.0
    owed = np.bincount(np.maximum(counts - central, 0), stats.poisson.pmf(counts, sum(rates) * turnaround), 40)
    for stock, rate in zip(bases, rates, strict=True):
        own = stats.binom.pmf(counts[:, None], counts, rate / sum(rates)) @ owed
        pipeline = np.convolve(own, stats.poisson.pmf(counts, rate * transfer))
        total += pipeline @ np.maximum(np.arange(len(pipeline)) - stock, 0)
    return total


@pytest.mark.parametrize("spares", [3, 8])
def test_a_part_is_shared_out_among_stores_as_graves_would(spares):
    pool = {"stock": 1, "turnaround": "150 h"}
    scenario = fleetrel.Scenario(
        horizon="30000 h",
        warm_up="750 h",
        fleet={
            name: {"vehicles": 20 + duties, "required": duties, "workshop": name}
            for name, duties in (("north", 8), ("south", 2))
        },
        elements={
            "part": {
                "life": exponential("400 h"),
                "new": {"price": 1},
                "refurbished": pool,
                "on_failure": "refurbished",
            }
        },
        stores={"central": {}} | {name: {"supplied_by": "central", "transfer": "30 h"} for name in ("north", "south")},
        workshops={name: {"store": name} for name in ("north", "south")},
    )
    limit = f"stock_investment <= {spares}"
    found = fleetrel.optimize(scenario, "elements.part.refurbished.stock", maximize="availability", subject_to=limit)

    def waiting(central, *bases):
        return graves_backorders(central, bases, (8 / 400, 2 / 400), 150, 30)

    shares = [
        (spares - north - south, north, south) for north in range(spares + 1) for south in range(spares + 1 - north)
    ]
    assert list(found.stock["store"]) == ["central", "north", "south"]
    assert waiting(*found.stock["best"]) <= 1.02 * min(waiting(*share) for share in shares)
    assert "don't lend" in repr(found)


def kit(demands, prices, **more):
    elements = {
        f"part {number}": {
            "life": exponential(f"{400 / demand} h"),
            "new": {"price": price, "stock": 0, "lead_time": "never"},
        }
        for number, (demand, price) in enumerate(zip(demands, prices, strict=True))
    }
    return fleetrel.Scenario(
        horizon="100 h", fleet={"truck": {"vehicles": 4}}, elements=elements | more, mission={"needs": 4}
    )


def test_a_missions_kit_comes_near_the_best_chance_for_its_budget():
    demands, prices = [0.1, 0.3, 0.5, 1, 2, 4, 0.2, 0.7], [40, 25, 3, 10, 6, 1, 8, 15]
    aim = {"maximize": "mission_success", "subject_to": "stock_investment <= 170"}
    found = fleetrel.optimize(kit(demands, prices), ["elements.*.new.stock"], **aim)
    risks = [-stats.poisson.logcdf(range(20), demand) for demand in demands]
    chance = math.exp(-sum(risk[stock] for risk, stock in zip(risks, found.best.values(), strict=True)))
    assert chance >= 0.98 * math.exp(-least_by_dynamic_programming(risks, prices, 170))
    assert found.summary["mean"]["mission_success"] == pytest.approx(chance, abs=0.02)
    assert found.frontier_metric == "mission_success"


def test_a_kit_is_refused_while_a_part_that_stops_the_vehicle_is_always_at_hand():
    pump = {"life": exponential("900 h"), "new": {"price": 5}}
    with pytest.raises(InputError, match=r"elements\.pump\.new can never run out"):
        fleetrel.optimize(kit([1], [1], pump=pump), ["elements.*.new.stock"], maximize="mission_success")
    lamp = kit([1], [1], lamp=pump | {"effect": "deferred"})
    found = fleetrel.optimize(lamp, ["elements.*.new.stock"], maximize="mission_success", replications=200)
    assert found.always_at_hand == ("elements.lamp.new",)


def shelf(order_cost=0, **supply):
    """Ten duties use 100 parts a year, at 50 each. Holding one costs 10 a year."""
    new = {"price": 50, "stock": 12, "reorder_at": 7, "lead_time": "175.32 h", "order_cost": order_cost} | supply
    return fleetrel.Scenario(
        horizon="5 years",
        fleet={"van": {"vehicles": 25, "required": 10}},
        elements={"filter": {"life": exponential("876.6 h"), "new": new}},
        costs={"downtime_per_hour": 0.02},
    )


def test_a_reorder_point_follows_its_stock_unless_orders_have_a_price():
    def yearly(stock, batch):
        waiting = np.mean([backorders(2, stock - used) for used in range(batch)])
        return 10 * (stock - (batch - 1) / 2 - 2 + waiting) + 0.02 * YEAR * waiting

    stock, reorder_at = fleetrel.optimize(shelf(), precision=1e-4, replications=12).best.values()
    assert stock - reorder_at == 5
    assert yearly(stock, 5) <= 1.02 * min(yearly(level, 5) for level in range(4, 20))
    stock, reorder_at = fleetrel.optimize(shelf(order_cost=20), replications=6).best.values()
    assert stock - reorder_at == pytest.approx(math.sqrt(2 * 20 * 100 / 10), abs=1)


def test_the_cheapest_stock_that_meets_a_fill_rate():
    scenario = shelf(reorder_at=None).edit({"costs": None})
    found = fleetrel.optimize(
        scenario, ["elements.*.new.stock"], "stock_investment", subject_to="fill_rate >= 92%", replications=24
    )
    assert found.best == {"elements.filter.new.stock": stats.poisson.ppf(0.92, 2) + 1}


PUMP = {"life": WEIBULL, "failure_cost": 4, "new": {"price": 1}}


def pumps(elements, **rest):
    return fleetrel.Scenario(
        horizon="1 year", look_ahead="8 years", fleet={"truck": {"vehicles": 3}}, elements=elements, **rest
    )


def test_unasked_it_doubles_at_most_and_leaves_facts_alone():
    both = {"refurbished": {"price": 0.1}}
    elements = {
        "early": PUMP | {"replace_at": "100 h"},
        "harmless": PUMP | {"failure_cost": 0, "replace_at": ["300 h", "1 month"]},
        "kept": PUMP | {"replace_at": "100 h"},
        "random": PUMP | {"life": exponential("1000 h")} | both,
        "shared": PUMP | {"life": exponential("1000 h"), "on_failure": {"new": "50%", "refurbished": "50%"}} | both,
        "repaired": {"life": WEIBULL, "repair": {"price": 1, "restoration": 1}},
    }
    services = {"wash": {"every": "100 h", "price": 1}}
    found = fleetrel.optimize(pumps(elements, services=services, keep="elements.kept"), replications=48)
    assert {row.setting: row.best for row in found.changes.itertuples()} == {
        "elements.early.replace_at": "200 h",
        "elements.harmless.replace_at": "[600 h, 2 months]",
        "elements.random.on_failure": "refurbished",
    }
    assert set(found.lengthened) == {"elements.early.replace_at", "elements.harmless.replace_at"}
    assert "law and warranty" in " ".join(repr(found).split())
    random = found.changes.set_index("setting").loc["elements.random.on_failure"]
    assert random["written"] == "new"
    assert random["saving"] == pytest.approx(0.9 * 3 * YEAR / 1000, rel=0.05)


def test_an_option_is_not_chosen_for_what_is_left_unsaid_of_it():
    pool = {"price": 2, "time": "5 h", "stock": 1, "turnaround": "100 h"}
    part = {"life": exponential("1000 h"), "new": {"price": 1}, "refurbished": pool, "on_failure": "refurbished"}
    assert list(fleetrel.optimize(pumps({"part": part}), replications=5).best) == ["elements.part.refurbished.stock"]


def test_a_setting_with_no_range_gets_one_that_widens():
    scenario = pumps({"pump": PUMP}, services={"overhaul": {"every": "30 h", "replaces": ["pump"]}})
    found = fleetrel.optimize(scenario, ["services.overhaul.every"], replications=12)
    assert 350 < float(found.best["services.overhaul.every"][:-2]) < 650
    assert not found.on_bounds
    assert len(found.curves) > 5
    assert list(found.changes["written"]) == ["30 h"]


def test_a_barred_change_does_not_spoil_the_rest_or_ride_on_their_saving():
    alarm = {"life": exponential("2000 h"), "effect": "hidden", "new": {"price": 0.01}}
    free = {"life": exponential("500 h"), "new": {"stock": 0, "lead_time": "5 h"}}
    test = {"every": "200 h", "price": 1, "inspects": {"alarm": 1}}
    found = fleetrel.optimize(
        pumps({"pump": PUMP, "other": PUMP, "alarm": alarm, "free": free}, services={"test": test}), replications=12
    )
    assert set(found.changes["setting"]) == {"elements.pump.replace_at", "elements.other.replace_at"}
    assert list(found.trade_offs["key"]) == ["elements.alarm.cost_per_hour_failed"]
    assert list(found.unsupported["key"]) == ["elements.free.new.price"]


@pytest.mark.parametrize(
    ("effect", "rest", "key"),
    [
        ("stop", {}, "costs.shortfall_per_hour"),
        ("deferred", {"costs": {"downtime_per_hour": 1}}, "elements.spare.cost_per_hour_failed"),
        ("stop", {"costs": {"downtime_per_hour": 1e-6}, "mission": {"needs": 3}}, "mission"),
    ],
)
def test_stock_is_not_cut_while_a_bare_shelf_has_no_price(effect, rest, key):
    spare = {"life": exponential("500 h"), "effect": effect, "new": {"price": 1, "stock": 9, "lead_time": "200 h"}}
    found = fleetrel.optimize(pumps({"pump": PUMP, "spare": spare}, **rest), replications=6)
    assert found.best["elements.spare.new.stock"] == 9
    assert list(found.unsupported["key"]) == [key]


def test_the_value_as_written_is_among_those_tried():
    scenario = pumps({"pump": PUMP | {"replace_at": "493.5 h"}})
    found = fleetrel.optimize(scenario, {"elements.pump.replace_at": ("100 h", "2000 h")}, replications=4)
    assert "493.5 h" in set(found.candidates["elements.pump.replace_at"])


@pytest.mark.slow
def test_a_limit_on_failures_gets_a_shadow_price():
    parts = wearing_parts(14)
    scenario = fleet_of(parts, warm_up="5 years", look_ahead="20 years")

    def best_at(price):
        """The yearly cost and the horizon's failures, where a failure weighs so much more."""
        cost = failures = 0.0
        for shape, scale, new, extra in parts.values():
            rates, failing = cost_rates(shape, scale, new, extra)[1], cost_rates(shape, scale, 0, 1)[1]
            best = np.argmin(rates + price * failing)
            cost, failures = cost + 10 * YEAR * rates[best], failures + 50 * YEAR * failing[best]
        return cost, failures

    least, limit = best_at(10000)
    found = fleetrel.optimize(scenario, subject_to=f"failures <= {limit:.2f}")
    assert found.best
    assert found.summary["mean"]["failures"] <= 1.01 * limit
    assert found.summary["mean"]["long_run_cost"] <= 1.04 * least


def test_many_ranges_are_kept_to():
    found = fleetrel.optimize(
        pumps({f"pump {number}": PUMP for number in range(13)}),
        {"elements.*.replace_at": ("100 h", "300 h")},
        replications=12,
    )
    assert set(found.best.values()) == {"300 h"}
    assert len(found.on_bounds) == 13


@pytest.mark.parametrize(
    ("vary", "told"),
    [
        ([], "vary takes paths"),
        ([3], "vary takes paths"),
        (["elements.pump.colour"], "unknown key"),
        (["elements.pmup.replace_at"], "pump"),
        (["workshop.bays"], "give it a range"),
        (["elements.*.new.stock"], "needs a lead_time"),
        (["elements.pump.new.stock"], "lead_time"),
    ],
)
def test_a_path_that_cannot_be_searched_is_refused(vary, told):
    with pytest.raises(InputError, match=told):
        fleetrel.optimize(pumps({"pump": PUMP}), vary)


@pytest.mark.slow
def test_the_answer_is_written_saved_and_reported(tmp_path):
    found = fleetrel.optimize(
        fleetrel.load(SCENARIOS / "delivery-vans.yaml", {"look_ahead": "6 years"}), replications=4
    )
    written = fleetrel.load(found.write(tmp_path / "best.yaml"))
    assert written.elements["gearbox"].uses(found.best["elements.gearbox.on_failure"])
    assert repr(fleetrel.open_result(found.save(tmp_path / "saved"))) == repr(found)
    assert "The changes that matter most" in found.report(tmp_path / "best.html").read_text(encoding="utf-8")
    assert (found.stock["investment"] == found.stock["best"] * [3400, 1900]).all()


@pytest.mark.parametrize("stage", ["Measuring demand", "Stocking", "Weighing", "Weighing each change"])
def test_an_interrupted_search_gives_its_leader_so_far(stage):
    stocked = PUMP | {"new": {"price": 1, "stock": 0, "lead_time": "100 h"}}
    scenario = pumps({"pump": stocked, "other": stocked}, costs={"downtime_per_hour": 0.1})

    sent = []

    def interrupt(now, done, total):
        if now == stage and not sent:
            sent.append(now)
            signal.raise_signal(signal.SIGINT)

    with pytest.warns(UserWarning, match="partial"):
        found = fleetrel.optimize(scenario, replications=6, jobs=1, progress=interrupt)
    assert "didn't finish" in repr(found)
