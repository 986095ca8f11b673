"""A scenario's keys, for editors and type checkers. tests/scenario/derived_files.py writes this."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Required, TypedDict

from fleetrel.sensors import InUnit, Sensor


class ScenarioKeys(TypedDict, total=False):
    format: int | str
    """The version of the file format."""
    name: float | str
    """A title for results."""
    start: date | str | None
    """The horizon's first day. Default: the run begins on a Monday, 1 January."""
    horizon: Required[str]
    """The period that results cover."""
    look_ahead: str | None
    """The period of long_run_cost. Default: the longest of 40 years, the horizon and four planned vehicle lives."""
    warm_up: str
    """Simulated first, and left out of results."""
    timeline_step: str | None
    """The monitor's step. Default: the longest round one that gives 24 steps or more."""
    currency: float | str
    """A label for money."""
    fleet: Required[Mapping[str, VehicleTypeKeys]]
    """Vehicle types, by name."""
    conditions: Mapping[str, ConditionKeys]
    """Operating conditions, by name. Each vehicle draws one in each replication."""
    seasons: Mapping[str, SeasonKeys]
    """Months in which some elements age faster or slower, by name."""
    elements: Mapping[str, ElementKeys]
    """What can fail, by name."""
    systems: Mapping[str, SystemKeys]
    """Groups of elements, by name. They give totals, and may have redundancy."""
    services: Mapping[str, ServiceKeys]
    """Periodic maintenance, by name."""
    workshop: WorkshopKeys
    """Where the work is done."""
    workshops: Mapping[str, WorkshopKeys]
    """In place of workshop: several, by name."""
    stores: Mapping[str, StoreKeys]
    """Where spare parts are kept, by name. Default: one store for all workshops."""
    purchases: PurchasesKeys | None
    """A cap on what is spent on vehicles."""
    mission: MissionKeys | None
    """What the fleet must have left as the horizon ends."""
    guarantee: GuaranteeKeys | None
    """A promised availability, and the penalty for missing it."""
    costs: CostsKeys
    """Rates that apply to the whole fleet."""
    scatter: float | str
    """How far a year's count of failures varies beyond chance. It widens budgets, and isn't simulated."""
    keep: Sequence[float | str] | float | str
    """Paths that no search moves unasked. * stands for every entry."""
    records: RecordsKeys | None
    """The work orders that it was fitted to, for `fleetrel backtest`."""
    strategies: Mapping[str, Mapping[str, Any] | None]
    """Named changes to the above, by dotted path. null removes a key."""
    parts_list: PartsListKeys
    """A table whose rows are elements. Entries under elements add to them, or change them."""


class VehicleTypeKeys(TypedDict, total=False):
    vehicles: int | str | None
    """How many there are at the start. Default: 1, or as many as the roster lists."""
    required: RequirementKeys | Sequence[RequirementKeys] | int | str | None
    """How many are on duty at once, or a list of that by days and hours. The rest stand by. Default: all."""
    duties_of: float | str | None
    """Another type, whose duties, hours, speed and spare vehicles this one shares."""
    reserve: int | str
    """Vehicles to keep up, beyond those required, before a second is called in for planned work."""
    postpone_at_most: str
    """The longest that a booking is passed over because its vehicle can't be spared."""
    runs: ScheduleKeys | Sequence[ScheduleKeys] | str | None
    """When vehicles on duty run. Default: always, or the hours that required lists."""
    distance_per_day: str | None
    """One duty's mean distance over the days that runs names."""
    distance_per_year: str | None
    """In place of distance_per_day: a vehicle's mean when every duty is filled."""
    usage: Mapping[str, str]
    """Units of its own, each at a rate: {landings: 0.8 per h}. Lives, ages and intervals may then be in them."""
    starting_age: InUnit | SensorKeys | str | None
    """How long each vehicle has already lived, on any clock."""
    roster: RosterFileKeys | str | None
    """A CSV file or workbook of real vehicles, relative to the scenario file; or {file, sheet, columns}."""
    condition: float | str | None
    """The condition that they all work in. Default: each draws one."""
    workshop: float | str | None
    """Its home. Default: the first."""
    road_call: RoadCallKeys
    """Recovering a vehicle that fails on the road."""
    cost_per_year: float | str
    """Of owning one vehicle."""
    running_cost: Mapping[str, str] | str | None
    """Such as 0.70 per mi or 12 per h, or several by name: {fuel: 0.55 per km, fluids: 0.02 per km}."""
    price: float | str
    """Of a new vehicle, paid when one is retired."""
    resale: ResaleKeys | float | str
    """What a retired vehicle fetches: an amount, or {loses_per_year: 18%}."""
    retire_at: Sequence[str] | str
    """The age at which a vehicle is sold, and a new one takes its place."""
    successor: Mapping[str, Any] | str | None
    """The type that takes its place, or {type: …, from: DATE}. Default: the same model."""
    delivery: InUnit | SensorKeys | str
    """Of a successor that nobody planned."""
    warranty: Sequence[str] | str
    """From new. Within it, the price of the job after a failure or a found defect is refunded."""
    wear_per_year: float | str
    """Its elements age this much faster with each birthday."""
    elements: Sequence[float | str] | float | str | None
    """The elements that it has. Default: all."""
    services: Sequence[float | str] | float | str | None
    """The services that it gets. Default: all."""


class RequirementKeys(TypedDict, total=False):
    days: Sequence[str] | str
    """Such as mon-fri. Default: every day."""
    hours: Sequence[str] | str
    """Such as "06:00-14:00". Default: all day."""
    vehicles: Required[int | str]
    """On duty in these hours. Where windows overlap, the largest applies."""


class ScheduleKeys(TypedDict, total=False):
    days: Sequence[str] | str
    hours: Sequence[str] | str


class SensorKeys(TypedDict, total=False):
    exponential: ExponentialKeys | str
    weibull: WeibullKeys
    lognormal: LognormalKeys
    normal: NormalKeys
    gamma: GammaKeys
    uniform: UniformKeys
    triangular: TriangularKeys
    discrete: DiscreteKeys
    empirical: EmpiricalKeys | Sequence[str]
    density: DensityKeys | Sequence[Sequence[Any]]
    mixture: MixtureKeys | Sequence[Any]
    first_of: FirstOfKeys | Sequence[InUnit | SensorKeys | str]


class ExponentialKeys(TypedDict, total=False):
    mean: str
    """The average. For a life, it is the MTBF."""
    rate: str


class WeibullKeys(TypedDict, total=False):
    shape: float | str
    """At 1 a part fails at random. Above 1 it wears out, and the higher, the more alike its lives."""
    scale: str
    location: str
    mean: str
    """The average. For a life, it is the MTBF."""
    cv: float | str
    sd: str
    """The standard deviation."""


class LognormalKeys(TypedDict, total=False):
    median: str
    sigma: float | str
    mean: str
    """The average. For a life, it is the MTBF."""
    cv: float | str
    sd: str
    """The standard deviation."""


class NormalKeys(TypedDict, total=False):
    mean: Required[str]
    """The average. For a life, it is the MTBF."""
    sd: str
    """The standard deviation."""
    cv: float | str


class GammaKeys(TypedDict, total=False):
    shape: float | str
    """At 1 a part fails at random. Above 1 it wears out, and the higher, the more alike its lives."""
    scale: str
    mean: str
    """The average. For a life, it is the MTBF."""
    cv: float | str
    sd: str
    """The standard deviation."""


class UniformKeys(TypedDict, total=False):
    min: str
    max: str
    mean: str
    """The average. For a life, it is the MTBF."""
    cv: float | str
    sd: str
    """The standard deviation."""


class TriangularKeys(TypedDict, total=False):
    min: Required[str]
    mode: Required[str]
    max: Required[str]


class DiscreteKeys(TypedDict, total=False):
    values: Required[Sequence[str]]
    shares: Required[Sequence[float | str]]


class EmpiricalKeys(TypedDict, total=False):
    values: Required[Sequence[str]]


class DensityKeys(TypedDict, total=False):
    points: Required[Sequence[Sequence[Any]]]


class MixtureKeys(TypedDict, total=False):
    sensors: Required[Sequence[InUnit | SensorKeys | str]]
    shares: Required[Sequence[float | str]]


class FirstOfKeys(TypedDict, total=False):
    sensors: Required[Sequence[InUnit | SensorKeys | str]]


class RosterFileKeys(TypedDict, total=False):
    file: Required[str]
    """A CSV file or workbook, relative to the scenario file."""
    sheet: float | str | None
    """Where the workbook has several."""
    columns: Mapping[str, str]
    """The file's own headers, as in {vehicle: EquipID, odometer (mi): LTD_Meter}."""
    ignore: Sequence[float | str] | float | str
    """Columns to leave unread, such as retire on."""
    day_first: bool | str | None
    """Whether 01/02/2024 is in February, where the dates leave it in doubt."""


class RoadCallKeys(TypedDict, total=False):
    time: InUnit | SensorKeys | str
    """From the failure until the vehicle is back at the depot."""
    cost: PriceKeys | Sensor | float | str
    """Of one recovery."""


class PriceKeys(TypedDict, total=False):
    exponential: Any
    weibull: Any
    lognormal: Any
    normal: Any
    gamma: Any
    uniform: Any
    triangular: Any
    discrete: Any
    empirical: Any
    density: Any
    mixture: Any
    first_of: Any


class ResaleKeys(TypedDict, total=False):
    loses_per_year: Required[float | str]
    """Of its value, starting from the price."""


class ConditionKeys(TypedDict, total=False):
    share: Required[float | str]
    """The chance that a vehicle works in this condition."""
    life_factor: float | str
    """Multiplies every life."""
    work_factor: float | str
    """Multiplies the time of all work."""
    interval_factor: float | str
    """Multiplies every service interval."""


class SeasonKeys(TypedDict, total=False):
    months: Required[Sequence[float | str] | float | str]
    """Such as dec-feb."""
    wear: Required[Mapping[str, float | str]]
    """By element, how many times as fast it ages in those months. At 0 it doesn't age."""


class ElementKeys(TypedDict, total=False):
    life: InUnit | SensorKeys | str
    """Use until a new part fails. Its unit picks the clock."""
    defect_at: InUnit | SensorKeys | str | None
    """In place of life: use until a defect shows. The part fails its warning later."""
    count: int | str
    """Positions on one vehicle, or in one copy of its system, each with a part of its own."""
    needed: int | str | None
    """A failure that leaves this many working is deferred; one that leaves fewer stops the vehicle."""
    effect: str
    """What a failure does to the vehicle."""
    failure_cost: PriceKeys | Sensor | float | str
    """Charged at each failure, on top of the job."""
    cost_per_hour_failed: float | str
    """For each calendar hour that a part is dead, or has a deferred failure open."""
    damages: Mapping[str, float | str]
    """By element, the chance that a failure makes one of its parts fail too."""
    defer_at_most: Sequence[str] | str
    """A deferred failure becomes planned work after this."""
    ground_after: Sequence[str] | str
    """This long after a deferred failure, the vehicle stops until it is put right."""
    wear_exponent: float | str
    """Measured wear is the share of its life that a part has used, to this power."""
    warranty: bool | str
    """Whether the vehicle's warranty covers it."""
    warning: InUnit | SensorKeys | str | None
    """How long before its failure a part shows a defect that an inspection can find."""
    modes: Mapping[str, ModeKeys]
    """Ways to fail, by name."""
    new: NewKeys
    """Fitting a new part."""
    refurbished: RefurbishedKeys | None
    """Fitting a refurbished part."""
    repair: RepairKeys | None
    """Repairing the failed part."""
    on_failure: (
        Callable[..., str | None]
        | RuleKeys
        | Sequence[Callable[..., str | None] | RuleKeys | SharesKeys | str]
        | SharesKeys
        | str
    )
    """An option's name, shares, or rules of which the first that holds applies. Default: new, or the only option."""
    replace_at: Sequence[str] | str
    """The age at which a replacement is planned."""
    opportunity_at: Sequence[str] | str
    """The age from which the part is replaced whenever the vehicle is in anyway."""
    replace_with: str
    """The option that planned replacements use. Default: new, or refurbished if only that is priced."""
    at_visit: Callable[..., str | None] | None
    """From Python only: a function that may have a working part replaced at any visit."""
    uncertainty: UncertaintyKeys | None
    """How well records pin down the parameters, as `fleetrel fit` writes it."""


class ModeKeys(TypedDict, total=False):
    share: Required[float | str]
    """Of the element's failures."""
    effect: str | None
    """In place of the element's."""
    failure_cost: PriceKeys | Sensor | float | str | None
    """In place of the element's."""
    on_failure: (
        Callable[..., str | None]
        | RuleKeys
        | Sequence[Callable[..., str | None] | RuleKeys | SharesKeys | str]
        | SharesKeys
        | str
        | None
    )
    """In place of the element's."""
    damages: Mapping[str, float | str] | None
    """In place of the element's."""
    ground_after: Sequence[str] | str | None
    """In place of the element's."""
    new: JobKeys | None
    """What differs from the element's."""
    refurbished: JobKeys | None
    """What differs from the element's."""
    repair: JobKeys | None
    """What differs from the element's."""


class SharesKeys(TypedDict, total=False):
    new: float | str
    refurbished: float | str
    repair: float | str
    retire: float | str


class RuleKeys(TypedDict, total=False):
    do: Required[SharesKeys | str]
    """An option's name, or options with shares."""
    max_repairs: int | str | None
    """Holds while the part has had fewer repairs than this."""
    max_age: Sequence[str] | str
    """Holds while the part is younger than this."""
    max_vehicle_age: Sequence[str] | str
    """Holds while the vehicle is younger than this."""
    if_in_stock: bool | str
    """Holds while the shelf has one."""


class JobKeys(TypedDict, total=False):
    price: PriceKeys | Sensor | float | str
    """Charged when the work starts."""
    time: InUnit | SensorKeys | str
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""
    crew: int | str
    """The most mechanics that can work on it at once."""
    workshop: float | str | None
    """Where it is done. Default: the vehicle's home."""
    labor: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""


class NewKeys(TypedDict, total=False):
    price: PriceKeys | Sensor | float | str
    """Charged when the work starts."""
    time: InUnit | SensorKeys | str
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""
    crew: int | str
    """The most mechanics that can work on it at once."""
    workshop: float | str | None
    """Where it is done. Default: the vehicle's home."""
    stock: Mapping[str, int | str] | int | str | None
    """Parts on the shelf at the start, and the level that an order restores. With stores, it may be by store."""
    lead_time: InUnit | SensorKeys | str | None
    """From an order to its delivery. A stock needs it; never is a kit with no resupply."""
    reorder_at: int | str | None
    """Order when on hand + on order - waiting claims falls to this. Default: stock - 1."""
    order_cost: float | str
    """For each order from the supplier, whatever its size."""
    warranty: Sequence[str] | str
    """From fitting. Within it, the price of the job after a failure or a found defect is refunded."""
    labor: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""


class RefurbishedKeys(TypedDict, total=False):
    price: PriceKeys | Sensor | float | str
    """Charged when the work starts."""
    time: InUnit | SensorKeys | str
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""
    crew: int | str
    """The most mechanics that can work on it at once."""
    workshop: float | str | None
    """Where it is done. Default: the vehicle's home."""
    stock: Mapping[str, int | str] | int | str | None
    """Parts on the shelf at the start, and the level that an order restores. With stores, it may be by store."""
    lead_time: InUnit | SensorKeys | str | None
    """From an order to its delivery. A stock needs it; never is a kit with no resupply."""
    reorder_at: int | str | None
    """Order when on hand + on order - waiting claims falls to this. Default: stock - 1."""
    order_cost: float | str
    """For each order from the supplier, whatever its size."""
    warranty: Sequence[str] | str
    """From fitting. Within it, the price of the job after a failure or a found defect is refunded."""
    life_factor: Sequence[float | str] | float | str
    """Its life, as a multiple of a new part's. In a pool, a list goes by the count of rebuilds."""
    life: InUnit | SensorKeys | str | None
    """A life of its own, in place of life_factor."""
    turnaround: InUnit | SensorKeys | str | None
    """Time on a bench. With this, the stock is a pool that circulates."""
    benches: int | str | None
    """Worn parts that can be refurbished at once. Default: unlimited."""
    scrap: float | str
    """The share of worn parts that can't be refurbished."""
    max_rebuilds: int | str | None
    """A worn part that has had this many is scrapped. Default: unlimited."""
    labor: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""


class RepairKeys(TypedDict, total=False):
    price: PriceKeys | Sensor | float | str
    """Charged when the work starts."""
    time: InUnit | SensorKeys | str
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""
    crew: int | str
    """The most mechanics that can work on it at once."""
    workshop: float | str | None
    """Where it is done. Default: the vehicle's home."""
    restoration: float | str
    """0 leaves the part as bad as old, and 1 as good as new."""
    kijima: int | str
    """1 restores only the wear since the last repair, and 2 all of it."""
    labor: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""


class UncertaintyKeys(TypedDict, total=False):
    errors: Required[Mapping[str, float | str]]
    """By dotted path in the element: the standard error of a parameter's logarithm, or of restoration."""
    correlations: Sequence[Sequence[Any]]
    """Two paths, and the correlation of their errors."""


class SystemKeys(TypedDict, total=False):
    of: Required[Sequence[float | str] | float | str]
    """Its members: elements and other systems. Each belongs to one system at most."""
    count: int | str
    """Like copies. A member's own count is for each copy."""
    needed: int | str | None
    """The copies that must work. Default: all."""
    at_least: int | str | None
    """The members that must work in a copy. Default: all."""


class ServiceKeys(TypedDict, total=False):
    price: PriceKeys | Sensor | float | str
    """Charged when the work starts."""
    time: InUnit | SensorKeys | str
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""
    crew: int | str
    """The most mechanics that can work on it at once."""
    workshop: float | str | None
    """Where it is done. Default: the vehicle's home."""
    every: Sequence[str] | str
    """The interval, from the end of the last visit that did it: whichever comes first, or never."""
    fixed: bool | str
    """Count the interval from the due point that it last met, and not from when it was done."""
    dates: Sequence[str] | str
    """In place of every: days of each year, such as [1 Apr, 1 Oct]."""
    at: Sequence[str] | str
    """In place of every: the vehicle's age at which it is done, once in its life."""
    not_within: Sequence[str] | str
    """It is skipped if it falls due this near the vehicle's planned retirement."""
    early: float | str
    """It joins a visit made anyway within this last share of its interval."""
    ground_after: Sequence[str] | float | str
    """A share of its interval, or a limit, past due. The vehicle then stops until it is done."""
    includes: Sequence[float | str] | float | str
    """Services whose tasks it does too, and whose counters it restarts."""
    replaces: Sequence[float | str] | float | str
    """Elements whose parts it replaces."""
    inspects: Mapping[str, InspectionKeys | float | str]
    """By element, the chance of finding a defect or a hidden failure; or a limit on its measured wear."""
    rejuvenates: Mapping[str, float | str]
    """By element, the share of wear that it removes."""
    labor: InUnit | SensorKeys | str | None
    """In place of time: the hours of all the crew together."""


class InspectionKeys(TypedDict, total=False):
    chance: float | str
    """Of finding a defect that shows or a hidden failure, or of taking the reading."""
    above: float | str | None
    """Wear is measured, and the part is replaced if the reading is above this."""
    error: float | str
    """The standard deviation of the reading, as a share of full wear."""


class WorkshopKeys(TypedDict, total=False):
    bays: int | str | None
    """Vehicles that can be worked on at once. Default: unlimited."""
    open: ScheduleKeys | Sequence[ScheduleKeys] | str
    """When work is done. Default: always, or the hours of its shifts."""
    mechanics: int | str | None
    """Posts that are filled in all open hours. Default: unlimited."""
    shifts: Sequence[ShiftKeys] | ShiftKeys
    """In place of open and mechanics. Overlapping shifts add."""
    productive: float | str
    """The share of mechanics' time that goes into jobs."""
    jobs_at_once: int | str
    """On one vehicle."""
    overtime: OvertimeKeys | None
    """Staying on after closing to finish a visit."""
    labour_per_hour: float | str | None
    """In place of the one under costs."""
    transfer: InUnit | SensorKeys | str
    """Each way, for a vehicle whose home is another workshop."""
    overflow: OverflowKeys | None
    """Where a vehicle goes when it has waited too long."""
    store: float | str | None
    """Where its jobs get their parts. Default: the store that supplies the others."""
    labor_per_hour: float | str | None
    """In place of the one under costs."""


class ShiftKeys(TypedDict, total=False):
    days: Sequence[str] | str
    """Such as mon-fri. Default: every day."""
    hours: Sequence[str] | str
    """Such as "06:00-14:00". Default: all day."""
    mechanics: Required[int | str]
    """Posts that are filled in these hours."""
    labour_per_hour: float | str | None
    """In place of the workshop's."""
    labor_per_hour: float | str | None
    """In place of the workshop's."""


class OvertimeKeys(TypedDict, total=False):
    at_most: Required[str]
    """A visit is finished after closing if that takes no longer, and the vehicle can't be spared."""
    pay: float | str
    """Multiplies the labour rate in those hours."""


class OverflowKeys(TypedDict, total=False):
    to: Required[float | str]
    """Another workshop."""
    after: Required[str]
    """Working time for which a vehicle has found no bay or mechanic."""


class StoreKeys(TypedDict, total=False):
    supplied_by: float | str | None
    """The store that refills it. One store has none, and suppliers and pools deliver to that."""
    transfer: InUnit | SensorKeys | str
    """From when a part leaves that store until it is here."""


class PurchasesKeys(TypedDict, total=False):
    at_most: Required[Sequence[float | str] | float | str]
    """The prices paid in each year, in today's money. Or a list by year, whose last value goes on."""


class MissionKeys(TypedDict, total=False):
    needs: Required[int | str]
    """Vehicles that are up. One that is in only for planned work counts."""


class GuaranteeKeys(TypedDict, total=False):
    availability: Required[float | str]
    """What is promised for each period."""
    per: str
    """The period. Default: month."""
    penalty_per_point: float | str
    """For each percentage point by which a period falls short, pro rata."""


class CostsKeys(TypedDict, total=False):
    labour_per_hour: float | str
    """For each hour of work."""
    downtime_per_hour: float | str
    """For each vehicle that is down, in running hours."""
    shortfall_per_hour: float | str
    """For each duty with no vehicle, in running hours."""
    bay_per_year: float | str
    """For each bay. Unlimited bays cost nothing."""
    holding_per_year: float | str
    """Of the price of parts in stock."""
    discount_rate: float | str
    """Effective, a year."""
    inflation: float | str
    """Of all prices, from the horizon's start. Effective, a year."""
    labor_per_hour: float | str
    """For each hour of work."""


class RecordsKeys(TypedDict, total=False):
    file: str | None
    """The work orders, relative to the scenario file."""
    roster: str | None
    """The table of when each of their vehicles was observed, relative to the scenario file."""
    began: str | None
    """Their first day, from which the fleet is aged to meet a later file."""
    ended: str | None
    """Their last day."""
    latest: Mapping[str, str]
    """By type, its roster as of that day, relative to the scenario file. A plan starts from it."""
    level: float
    """Multiplies the fitted constant rates, in a plan or a back-test of later records."""
    level_error: float
    """The doubt that so few years leave in all the fitted hazards at once: the standard error of their logarithm."""
    read_as: Mapping[str, Any]
    """Their columns and codes, as the arguments of `fit_history`."""
    services: Mapping[str, RecordedServiceKeys]
    """The services that the laws were measured under. No study advises doing less of one."""
    replaced_at: Mapping[str, str]
    """By element, the age of replacement that its law was measured under. No study advises a later one."""
    mean_lives: Mapping[str, str]
    """By element, as fitted. A life with another mean has been written afresh."""


class RecordedServiceKeys(TypedDict, total=False):
    every: Required[str]
    """Its interval then."""
    elements: Required[Sequence[float | str] | float | str]
    """Those whose fitted laws may owe something to it."""


class PartsListKeys(TypedDict, total=False):
    file: Required[str]
    """A CSV file or a workbook, relative to the scenario file."""
    sheet: float | str | None
    """The workbook's sheet. Default: the one that has the columns."""
    name: Required[float | str]
    """The column of the elements' names."""
    system: float | str | None
    """A column that groups the elements into systems."""
    columns: Required[Mapping[str, Sequence[float | str] | float | str]]
    """By an element's dotted key, its column, or two: a number and its unit. A key may add a unit: new.time (h)."""
    each: Mapping[str, Any]
    """Keys for every element of the list, where its row has none."""
