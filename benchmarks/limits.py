"""Scenarios at the stated limits and just past them: the processor time to load, run or refuse each, under caps.

Give some words to try only the cases whose names hold one.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import xlsxwriter
from measure import table

import fleetrel

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MOST_BYTES, MOST_SECONDS = 8 * 2**30, 120


def part(**more):
    return {"life": {"weibull": {"shape": 2, "scale": "2000 h"}}, "new": {"price": 100, "time": "3 h"}} | more


def windows(count, **keys):
    """So many in a week, each of 40 minutes. Each key is a function of the window's number."""

    def clock(minutes):
        return f"{minutes // 60:02}:{minutes % 60:02}"

    return [
        {"days": DAYS[n % 7], "hours": f"{clock(n // 7 * 48)}-{clock(n // 7 * 48 + 40)}"}
        | {key: value(n) for key, value in keys.items()}
        for n in range(count)
    ]


def shifts(count=200):
    return windows(count, mechanics=lambda n: 1 + n % 3)


def demand(count=200):
    return windows(count, vehicles=lambda n: 5 + n % 4)


def depot(types=1, workshops=1, demand=None, shifts=None, **keys):
    kind = {"vehicles": 10} | ({"required": demand} if demand else {})
    shop = {"bays": 2} | ({"shifts": shifts} if shifts else {})
    return {
        "horizon": "1 year",
        "fleet": {f"t{n}": kind | {"workshop": f"w{n % workshops}"} for n in range(types)},
        "workshops": {f"w{n}": shop for n in range(workshops)},
        "elements": {"part": part()},
    } | keys


def seasons(count):
    elements = {f"e{n}": part() for n in range(1000)}
    wears = (dict.fromkeys(list(elements)[n // 12 :: 9], 1.01) for n in range(count))  # no two overlap
    named = {f"s{n}": {"months": MONTHS[n % 12], "wear": wear} for n, wear in enumerate(wears)}
    return depot(elements=elements, seasons=named)


def dates(count):
    every_day = [f"{day} {month}" for month in MONTHS for day in range(1, 29)]
    return depot(services={f"s{n}": {"dates": every_day, "time": "1 min"} for n in range(count)})


def fleet(vehicles, elements):
    parts = {f"e{n}": part(replace_at="1500 h") for n in range(elements)}
    return {"horizon": "30 days", "fleet": {"t": {"vehicles": vehicles}}, "elements": parts}


def parts(count, **more):
    return {f"e{n}": part(**more) for n in range(count)}


def systems(count, depth):
    """In chains of that depth. Each holds an element and the next of its chain, and needs one of the two."""
    members = ([f"e{n % 1000}", *[f"s{n + 1}"] * ((n + 1) % depth > 0 and n + 1 < count)] for n in range(count))
    return depot(elements=parts(1000), systems={f"s{n}": {"of": of, "at_least": 1} for n, of in enumerate(members)})


def stores(count, stocked):
    """Each is supplied by the one before, and has a workshop."""
    new = {"price": 100, "time": "3 h", "lead_time": "7 days", "stock": {f"s{n}": 1 for n in range(100)}}
    chain = {f"s{n}": {"supplied_by": f"s{n - 1}", "transfer": "2 h"} if n else {} for n in range(count)}
    keys = depot(100, 100, elements=parts(stocked, new=new), stores=chain, horizon="30 days")
    return keys | {"workshops": {f"w{n}": {"store": f"s{n}"} for n in range(100)}}


def own_lists(misspelt=""):
    """Each type lists its elements, and each service inspects some and includes the one before."""
    elements = parts(1000, warning="100 h")
    kind = {"vehicles": 2, "elements": [name + misspelt for name in elements]}
    services = {
        f"s{n}": {"every": "20 days", "inspects": {f"e{n}": 1}, "includes": [f"s{n - 1}"] * (n > 0)} for n in range(100)
    }
    fleet = {f"t{n}": kind for n in range(100)}
    return {"horizon": "30 days", "fleet": fleet, "elements": elements, "services": services}


def strategies(count):
    return depot(
        elements=parts(1000), strategies={f"s{n}": {f"elements.e{n}.replace_at": "900 h"} for n in range(count)}
    )


def saved(name, **sheets):
    """Write rows as a CSV file, or as the sheets of a workbook."""
    if name.endswith(".csv"):
        [rows] = sheets.values()
        Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    elif name.endswith(".xlsx"):
        with xlsxwriter.Workbook(name, {"constant_memory": True}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for line, row in enumerate(rows):
                    sheet.write_row(line, 0, row)
    else:
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", ods_content(sheets))
    return name


def ods_content(sheets):
    def tag(name, inner, attributes=""):
        return f"<{name} {attributes}>{''.join(inner)}</{name}>"

    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return tag("table:table-cell", [tag("text:p", [escape(str(value))])], f"office:value-type={kind}")

    tables = (
        tag("table:table", (tag("table:table-row", map(cell, row)) for row in rows), f'table:name="{title}"')
        for title, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    return tag("office:document-content", [tag("office:body", [tag("office:spreadsheet", tables)])], spaces)


def workbook(name, columns):
    """Of 1,000 elements, which have so many values each."""
    header = ["name", "life (h)", *(f"damages.e{n}" for n in range(columns - 1))]
    rows = ([f"e{n}", 9000, *[0.001 * (n >= columns) or "" for other in range(columns - 1)]] for n in range(1000))
    settings, fleet = [["key", "value"], ["horizon", "1 year"]], [["name", "vehicles"], ["t", 10]]
    return saved(name, settings=settings, fleet=fleet, elements=[header, *rows])


def parts_list(name, count, unused):
    """With 50 columns that are used, beside others that aren't."""
    columns = {"life.exponential.mean": "mtbf (h)"} | {f"damages.e{n}": f"d{n}" for n in range(49)}
    header = ["part", *columns.values(), *(f"x{n}" for n in range(unused))]
    rows = (
        [f"p{n}" if n >= 49 else f"e{n}", 9000 + n, *[0.001 if n >= 49 else ""] * 49, *[7] * unused]
        for n in range(count)
    )
    return depot(
        elements=None, parts_list={"file": saved(name, parts=[header, *rows]), "name": "part", "columns": columns}
    )


def roster(name, vehicles, ages):
    """With the ages of so many parts of each."""
    header = ["vehicle", "hour meter (h)", *(f"e{n} age (h)" for n in range(ages))]
    rows = ([f"v{n}", 100 + n % 1999, *((n + part) % 97 for part in range(ages))] for n in range(vehicles))
    return fleet(0, ages) | {"fleet": {"t": {"roster": saved(name, vehicles=[header, *rows])}}}


# Each is a function of how far it goes past its limit: 0 or 1.
CASES = {
    "100 workshops of 200 shifts, with 100 types": lambda past: depot(100, 100, shifts=shifts(200 + past)),
    "100 types with 200 windows of demand": lambda past: depot(100, demand=demand(200 + past)),
    "both of those": lambda past: depot(100 + past, 100, demand(), shifts()),
    "100 seasons that wear 1,000 elements": lambda past: seasons(100 + past),
    "100 services on 336 dates": lambda past: dates(100 + past),
    "100,000 vehicles of 20 parts": lambda past: fleet(100_000 + past, 20),
    "2,000 vehicles of 1,000 elements": lambda past: fleet(2000 + past, 1000),
    "100 types that list 1,000 elements, with 100 services": lambda past: own_lists("x" * past),
    "200 strategies of 1,000 elements": lambda past: strategies(200 + past),
    "1,000 systems, nested 10 deep": lambda past: systems(1000, 10 + past),
    "100 stores in a chain, with 20,000 shelves": lambda past: stores(100, 200 + past),
    "a scenario of 100,000 cells, as xlsx": lambda past: workbook("s.xlsx", 98 + past),
    "a scenario of 100,000 cells, as ods": lambda past: workbook("s.ods", 98 + past),
    "a parts list of 1,000 parts and 3 million cells, as CSV": lambda past: parts_list("p.csv", 1000, 2940 + 9 * past),
    "a parts list of 1,000 parts and 1.5 million cells, as xlsx": lambda past: parts_list("p.xlsx", 1000 + past, 1500),
    "a parts list of 1,000 parts and 50 MB, as ods": lambda past: parts_list("p.ods", 1000, 420 + 50 * past),
    "a roster of 100,000 vehicles with 20 ages, as CSV": lambda past: roster("r.csv", 100_000 + past, 20),
    "a roster of 2,000 vehicles with 1,000 ages, as CSV": lambda past: roster("r.csv", 2000 + past, 1000),
    "a roster of 100,000 vehicles with 2 ages, as xlsx": lambda past: roster("r.xlsx", 100_000 + past, 2),
    "a roster of 100,000 vehicles with 2 ages, as ods": lambda past: roster("r.ods", 100_000 + past, 2),
}


def loaded(written):
    return fleetrel.load(written) if isinstance(written, str) else fleetrel.Scenario(**written)


def at_the_limit(written):
    start = time.process_time()
    scenario = loaded(written)
    middle = time.process_time()
    fleetrel.run(scenario, 2, engine="compiled", jobs=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{middle - start:.1f} s | {time.process_time() - middle:.1f} s | {peak:,.0f} MB"


def past_the_limit(written):
    start = time.process_time()
    try:
        loaded(written)
    except fleetrel.InputError as error:
        print(str(error).splitlines()[0], file=sys.stderr)
        return f"{time.process_time() - start:.1f} s"
    return "not refused"


def attempt(name, past):
    """In a process of its own, so that the caps and the peak are this case's."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print((past_the_limit if past else at_the_limit)(CASES[name](past)))


def row(name):
    command = [sys.executable, __file__, "--case", name]
    done = [subprocess.run([*command, past], stdout=subprocess.PIPE, text=True) for past in "01"]
    return name, *(process.stdout.strip() or "failed" for process in done)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--case"]:
        attempt(sys.argv[2], int(sys.argv[3]))
    else:
        row(next(iter(CASES)))  # to compile. Doing so here would raise the peak that each case inherits.
        chosen = [name for name in CASES if any(word in name for word in sys.argv[1:] or [""])]
        table(["Scenario", "Load", "Run", "Peak memory", "Refusal, just past"], map(row, chosen))
