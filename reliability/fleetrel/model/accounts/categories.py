"""The categories of cost, and the causes of downtime."""


class Names(list[str]):
    """Names that rules know by number."""

    def add(self, name: str) -> int:
        self.append(name)
        return len(self) - 1


COST_CATEGORIES = Names(["new parts", "refurbished parts", "repairs"])  # numbered as the kinds of option are
SERVICE_COST = COST_CATEGORIES.add("services")
LABOUR_COST = COST_CATEGORIES.add("labour")
FAILURE_COST = COST_CATEGORIES.add("failures")
ROAD_CALL_COST = COST_CATEGORIES.add("road calls")
SCRAP_COST = COST_CATEGORIES.add("scrap")
HOLDING_COST = COST_CATEGORIES.add("holding")
DOWNTIME_COST = COST_CATEGORIES.add("downtime")
SHORTFALL_COST = COST_CATEGORIES.add("shortfall")
BAY_COST = COST_CATEGORIES.add("bays")
OWNERSHIP_COST = COST_CATEGORIES.add("ownership")
IDLE_LABOUR = COST_CATEGORIES.add("idle labour")
VEHICLE_COST = COST_CATEGORIES.add("vehicles")
WARRANTY_REFUNDS = COST_CATEGORIES.add("warranty")
FAILED_HOURS_COST = COST_CATEGORIES.add("open failures")
PENALTIES = COST_CATEGORIES.add("penalties")
CHARGES = COST_CATEGORIES.add("charges")
RUNNING_COST = COST_CATEGORIES.add("running")
ORDER_COST = COST_CATEGORIES.add("orders")
CATEGORY_COUNT = len(COST_CATEGORIES)

DOWNTIME_CAUSES = Names()
IN_RECOVERY = DOWNTIME_CAUSES.add("recovery")
FOR_PARTS = DOWNTIME_CAUSES.add("waiting for parts")
FOR_BAY = DOWNTIME_CAUSES.add("waiting for a bay")
CLOSED = DOWNTIME_CAUSES.add("closed hours")
CORRECTIVE = DOWNTIME_CAUSES.add("corrective work")
PLANNED = DOWNTIME_CAUSES.add("planned work")
FOR_MECHANIC = DOWNTIME_CAUSES.add("waiting for a mechanic")
IN_TRANSIT = DOWNTIME_CAUSES.add("transfers")
FOR_VEHICLE = DOWNTIME_CAUSES.add("waiting for a vehicle")
DOWN_AT_START = DOWNTIME_CAUSES.add("down at the start")
