"""Total indices by Monte Carlo (Jansen 1999), for responses that no polynomial follows."""

from collections.abc import Callable

import numpy as np

PILOT_PAIRS = 32
STAGES = 3


def squared_changes(
    run: Callable[[np.ndarray], np.ndarray],
    unit: np.ndarray,
    y: np.ndarray,
    budget: int,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """For each input, half the squared change of `y` (rows, positions) when it alone is redrawn.

    The mean over an input's rows estimates its total variance. After a pilot, the runs go to the
    inputs whose estimates are least sure.
    """
    rows, inputs = unit.shape
    changes = [np.empty((0, y.shape[1]))] * inputs

    def extend(column: int, pairs: int) -> None:
        # Each input has base rows of its own, so that the inputs' errors are independent.
        base = rng.permutation(rows)[:pairs]
        moved = unit[base]
        moved[:, column] = (rng.permutation(len(base)) + rng.random(len(base))) / len(base)
        halves = (run(moved).reshape(len(base), -1) - y[base]) ** 2 / 2
        changes[column] = np.vstack([changes[column], halves])

    for column in range(inputs):
        extend(column, PILOT_PAIRS)
    for _ in range(STAGES):
        spread = np.array([np.mean(part.std(axis=0) / y.var(axis=0)) for part in changes])
        # This power minimises the sum of the standard errors.
        need = spread ** (2 / 3)
        pairs = np.ceil(need / need.sum() * (budget - PILOT_PAIRS * inputs) / STAGES)
        for column in np.flatnonzero(pairs):
            extend(column, int(pairs[column]))
    return changes
