"""The tuned constants of a search of many settings. `docs/optimize.md` gives the reason for each."""

FAILED_BY = (0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.55, 0.8)
"""The first ages tried are those by which these shares of a part's lives have ended."""
RATIOS = (1.5, 1.2, 1.1)
"""Between one value tried and the next, in each pass."""
MOST_PASSES = 6
MOST_LENGTHENED = 2
"""Times a written age or interval, which may be the law."""
SHADOW_PRICES = (0.0, *(2 ** (half / 2) for half in range(-10, 13)))
"""Each as a multiple of the price at which its figure would weigh as much as the aim."""
SETTINGS_PER_BUDGET = 25
NEGLIGIBLE = 1e-5
"""The chance of an empty shelf at which more stock is no longer weighed."""
FRONTIER_POINTS = 12
MOST_WITH_CURVES = 3
"""So many settings with no range are searched together, each with its curve."""
LEADING_CHANGES = 5
"""So many lead the report, and each is undone in a run of its own."""
MOST_WIDENINGS = 3
SAVING_PRECISION = 0.05
"""The standard error to which a saving is simulated, as a share of it, while the budget lasts."""
