"""Reading scenario files, and what is said of their mistakes."""

import itertools
import json

import jsonschema
import pytest

import fleetrel
from fleetrel.scenario import describe
from support import ROOT, SCENARIOS, WEIBULL, means, one_part

SMALL = "horizon: 1 year\nfleet:\n  truck: {distance_per_day: 200 km}\nelements:\n  part:\n    life: 9000 km\n"


def load(folder, text, encoding="utf-8"):
    (folder / "s.yaml").write_bytes(text.encode(encoding))
    return fleetrel.load(folder / "s.yaml")


def test_all_mistakes_come_at_once_with_line_key_and_remedy(tmp_path):
    text = (
        SMALL.replace("1 year", "1 yeer")
        + "    new: {prise: 5}\n    life: 3\nservices:\n  A: {every: 1 month, replaces: [prat]}\n"
    )
    with pytest.raises(fleetrel.ScenarioError) as caught:
        load(tmp_path, text)
    assert [(p.line, p.key, p.message.split("; ")[-1]) for p in caught.value.problems] == [
        (1, "horizon", "did you mean 'years'?"),
        (7, "elements.part.new.prise", "did you mean 'price'?"),
        (8, "elements.part.life", "keep one"),
        (10, "services.A.replaces", "did you mean 'part'?"),
    ]
    assert str(caught.value).startswith(f"{tmp_path / 's.yaml'}:1: horizon: ")


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("    replace_at: [9,5 mi]", "comma in '9,5'"),
        ("    new: {price: 1,500}", "1500 or 1.5;"),
        ("    replace_at: 500 h", "add runs"),
        ("    replace_at: 0 km", "above 0"),
        ("    warning: 3 days", "its life's clock"),
        ("    on_failure: repair", "add a 'repair:' section"),
        ("    on_failure: {new: 60%}", "add to 60%"),
        ("    on_failure: [{do: new, if_in_stock: true}]", "last rule"),
        ("    on_failure: repair\n    repair: {restoration: 0.5}", "upper bound"),
        ("    refurbished: {}\n    on_failure: [{do: {new: 0.5, refurbished: 0.5}, if_in_stock: yes}, new]", "shares"),
        ("    needed: 2", "more than count"),
        ("    new: {time: 5 km}", "duration"),
        ("    new: {time: {normal: {mean: 2 h, sd: 2 h}}}", "moves its mean"),
        ("    new: {stock: 2, reorder_at: 2}", "below it"),
        ("    refurbished: {benches: 2}", "add turnaround"),
        ("    refurbished: {life: {first_of: [9 km, 2 years]}}", "mixes the calendar and the odometer"),
        ("    refurbished: {turnaround: 2 days}\n    replace_with: refurbished\n    replace_at: 9 km", "empty pool"),
        ("    at_visit: os.system", "can't be given in a file"),
        ("    count: !!python/object/apply:os.getpid []", "tags"),
        ("services: {A: {every: 1 year, includes: B}, B: {every: 2 years, includes: A}}", "leads back"),
        (
            "strategies:\n  s: {elements.prat.count: 2}",
            r":8: strategies\.s\.elements\.prat\.count: .*did you mean 'part'",
        ),
        ("strategies:\n  s: {elements.part.replace_after: null}", "did you mean 'replace_at'"),
        ("strategies:\n  s: {workshop.bays: 0}", r":8: strategies\.s\.workshop\.bays"),
        ("\tcosts: 3", "tabs"),
        ("format: 2", "from 1 to 1"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(tmp_path, more, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        load(tmp_path, f"{SMALL}{more}\n")


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (SMALL + "#" * 1_000_000, "1,000,000 bytes"),
        (SMALL + "name: " + "[" * 5000, "30 levels"),
        (SMALL + "name: &loop [*loop]", "30 levels"),
        (SMALL + ALIASES, "100,000 values"),
        (SMALL + "".join(f"  e{n}: {{life: 1 km}}\n" for n in range(1000)), "elements: this has 1,001 entries"),
        (SMALL.replace("9000 km", f"{{first_of: [{'1 km, ' * 101}]}}"), "up to 100 laws"),
        (SMALL.replace("{dist", "{vehicles: 999999, dist"), r"fleet\.truck\.vehicles"),
        (SMALL.replace("{dist", "{vehicles: 99999, dist") + "    count: 900", "2,000,000 parts"),
        (SMALL.replace("1 year", "9000 years"), "horizon: the limit"),
        (SMALL.replace("9000 km", "0.0001 km"), r"elements\.part: .*check the units"),
        (SMALL.replace("{dist", "{starting_age: 500000 years, dist"), "starting_age"),
    ],
    ids=itertools.count(),
)
def test_input_past_a_limit_is_refused(tmp_path, text, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        load(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = (SCENARIOS / "truck-to1-to2.yaml").read_text(encoding="utf-8")
    assert load(tmp_path, text.replace("\n", "\r\n"), encoding).document == load(tmp_path, text).document


def test_names_stay_as_typed_and_anchors_merge(tmp_path):
    text = (
        SMALL.replace("  part:", "  NO: &like")
        + "  1.10: {<<: *like, count: 2}\nstrategies: {s: {elements.1.10.count: 3}}\n"
    )
    scenario = load(tmp_path, text)
    assert {name: each.count for name, each in scenario.strategy("s").elements.items()} == {"NO": 1, "1.10": 3}


def test_set_changes_a_copy_and_a_written_scenario_reads_back(tmp_path):
    file = SCENARIOS / "delivery-vans.yaml"
    scenario = fleetrel.load(file, set={"workshop.bays": 5, "fleet.van.runs.1": None, "elements.lamps.effect": None})
    assert (scenario.workshop.bays, scenario.fleet["van"].runs.days, scenario.elements["lamps"].effect) == (
        5,
        5,
        "stop",
    )
    assert fleetrel.load(file).workshop.bays == 1
    assert means(fleetrel.load(scenario.write(tmp_path / "copy.yaml")), "compiled").equals(means(scenario, "compiled"))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("vehicle,odometer\nA,5\n", "give the unit"),
        ("vehicle,km\nA,5\nA,6\n", "line 3"),
        ("vehicle,km\nA,5\nB,\n", "line 3"),
        ("vehicle,km,part age\nA,5,6\n", "line 2.*6 km, in a vehicle at 5 km"),
        ("vehicle,km,prat age\nA,5,1\n", "did you mean 'part'"),
        ("vehicle,km,part\nA,5,1\n", "an age or a reading"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, text, told):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(fleetrel.ScenarioError, match=rf"fleet\.truck\.roster: .*{told}"):
        load(tmp_path, SMALL.replace("{dist", "{roster: r.csv, dist"))


def test_each_laws_mean_and_b10_are_said_back():
    [row] = describe.laws(one_part({"life": WEIBULL}))
    assert (row.mean, row.b10) == ("887.3\u00a0h", "406.5\u00a0h")  # 1000·Γ(1.4), and 1000·(-ln 0.9)^0.4


def test_the_published_schema_fits_every_example():
    schema = json.loads((SCENARIOS / "schema.json").read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    for file in [
        *SCENARIOS.glob("*.yaml"),
        ROOT / "tests/scenario/files/agency.yaml",
        *ROOT.glob("tests/model/cases/*.yaml"),
        *ROOT.glob("reliability/**/*.yaml"),
    ]:
        validator.validate(fleetrel.load(file).document)
    assert not validator.is_valid({"horizon": "1 year", "fleet": {}, "elements": {"a": {"life": "1 h", "cuont": 2}}})


def test_a_named_encoding_holds_for_the_file_and_its_roster(tmp_path):
    (tmp_path / "s.yaml").write_bytes(("name: Łódź\n" + SMALL.replace("{dist", "{roster: r.csv, dist")).encode("cp852"))
    (tmp_path / "r.csv").write_bytes("vehicle,km\nŻuk,5\n".encode("cp852"))
    scenario = fleetrel.load(tmp_path / "s.yaml", encoding="cp852")
    assert (scenario.name, scenario.rosters["truck"].vehicles[0].name) == ("Łódź", "Żuk")
    with pytest.raises(fleetrel.ScenarioError, match=r"s\.yaml: .*isn't in utf-8"):
        fleetrel.load(tmp_path / "s.yaml", encoding="utf-8")
