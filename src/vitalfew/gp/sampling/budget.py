"""How many runs the first design and a check take."""

import math

MIN_BUDGET = 10
LEAST_PAIRS = 10  # a check with fewer gives a bound, but no verdict
_MOST_PAIRS = 60  # if none of so many changes the response, at most 5% of all would
_DESIGN_SHARE, _CHECK_SHARE = 0.4, 1 / 6  # of the budget
_LEAST_RANDOM_RUNS = 20  # they give the response's variance, and the bases of the pairs
_AMPLE_ROUNDS = 6


def first_design_size(budget: int, n_inputs: int, n_existing: int, max_rounds: int) -> int:
    """Two fifths of the budget, or what a sparse model needs if less. More where rounds are few."""
    if max_rounds == 1:
        return budget
    share = max(_DESIGN_SHARE, 1 - max_rounds / 7)
    # The runs needed to find a few inputs grow with the logarithm of their number.
    enough = (10 + 22 * math.log(n_inputs + 1)) * max(1, _AMPLE_ROUNDS / max_rounds) ** 2
    wanted = min(share * (budget + n_existing), enough) - n_existing
    least = max(MIN_BUDGET, min(_LEAST_RANDOM_RUNS, budget // 2))
    return min(budget, max(least, round(wanted)))


def usual_pairs(budget: int) -> int:
    return max(LEAST_PAIRS, min(round(_CHECK_SHARE * budget), _MOST_PAIRS))
