"""How much of the budget the first design takes."""

import math

MIN_BUDGET = 10
# Random rows give the response's variance and the rows that the check repeats.
_LEAST_RANDOM_ROWS = 20
_AMPLE_ROUNDS = 6


def first_design_size(budget: int, n_inputs: int, n_existing: int, max_rounds: int) -> int:
    """Half the budget, or what a sparse model needs if that is less. More where rounds are few."""
    if max_rounds == 1:
        return budget
    share = max(1 / 2, 1 - max_rounds / 8)
    # The rows needed to find a few inputs grow with the logarithm of their number.
    enough = (10 + 22 * math.log(n_inputs + 1)) * max(1, _AMPLE_ROUNDS / max_rounds) ** 2
    wanted = min(share * (budget + n_existing), enough) - n_existing
    least = max(MIN_BUDGET, min(_LEAST_RANDOM_ROWS, budget // 2))
    return min(budget, max(least, round(wanted)))
