"""Every tuned constant of the studies. `docs/methods/statistics.md` gives the reason for each.

Work is counted in events: about one failure, replacement or service on the compiled engine.
"""

# The look-ahead
LOOK_AHEAD_YEARS = 40
VEHICLE_LIVES = 4
"""The look-ahead holds at least so many. The first is left out of its window, as the fleet's start."""
STEPS = 120
RUNAWAY, LEAST_RUNAWAY = 100, 1e6
"""A replication is stopped at so many times the work that the horizon suggests, and no fewer failures than this."""

# Verdicts
RUN_PRECISION, COMPARE_PRECISION, SEARCH_PRECISION = 0.01, 0.0025, 0.001
BEYOND_DOUBT = 0.999
"""The confidence for what is tested many times over: a drift, and each row of the cost at stake."""
DRIFT_OF_GAP = 0.1
"""A drift below this share of the gap can't reverse it."""

# Guards
HOURS_ALLOWED = 0.001
"""The share of running hours that may be lost unremarked."""
WORTH_IT = 10
"""A share of the cost at stake saved that is so many times the share of hours lost is a true saving."""
POINTS_ALLOWED = 0.01
"""The fall in `pull_out`, or in `on_time` where all are late, that goes unremarked."""
FAILED_HOURS_ALLOWED = 0.02
KEEPS_UP, KEEPS_UP_SLACK = 0.8, 0.04
"""The share of each service that must be on time, and how closely that need be known."""
YEARS_OVERDUE = 0.5
"""How long a cap may keep the mean vehicle waiting, late in a run."""

# Replications
LEAST_REPLICATIONS = 3
FIRST_LOOK_MOST = 96
FIRST_LOOK_EVENTS = 5e5
BUDGET = 1.5e8
"""The work of one study, past its first look: about a minute."""
FOR_THE_REST = 0.02
"""The share of it that may go to the order of those that don't win."""
VARIANT_EVENTS = 1e5
"""Setting a variant up takes nearly as long as this, so a screened move or a parameter set gets as much at a time."""
PARAMETER_SETS, MOST_PARAMETER_SETS = 40, 200

# Searches
RACE_EVENTS = 4e6
LEADER_REPLICATIONS = 8
"""Past a race's own budget, so many may go to whether its leader meets the constraints."""
FINEST_STEP = 0.01
"""Of a range, or as a ratio where that is finer."""

# Sensitivity
LARGEST_INPUTS = 10
"""So many are simulated alone, and tested against every rival."""
STAGE_EVENTS = 2e6
"""The work of each stage, where its least replications take no more."""
MOST_HALVINGS, SETTLED = 3, 0.02
"""A screen halves its look-ahead so often at most, while that moves the yearly cost by no more than this share."""
MOST_TOGETHER = 0.25
"""The share of the elements that one run of a screen moves, so that their effect on others shows outside the group."""
SCREENING_SETS = 4
