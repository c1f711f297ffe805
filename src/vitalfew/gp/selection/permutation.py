"""P-values from shuffled copies of an input, which are inert by construction.

A *significance* is minus the natural logarithm of a p-value.
"""

import numpy as np

from vitalfew.gp.selection.score_test import ScoreTest

_FIRST_COPIES = 100
_TAIL = 20  # copies that give the tail its level and its slope


def significance(
    test: ScoreTest, j: int, statistic: float, bar: float, rng: np.random.Generator
) -> float:
    """Minus the log of the chance that an inert copy of input j reaches the statistic.

    More copies are drawn where the answer lies near `bar`.
    """
    n_rows = test.inputs.n_rows
    copies = _copies(test, j, _FIRST_COPIES, rng)
    if -2.5 < tail_significance(copies, statistic) - bar < 4 or test.inputs.is_sparse(j):
        more = int(np.clip(300_000 // n_rows, 100, 1000))
        copies = np.append(copies, _copies(test, j, more, rng))
    return tail_significance(copies, statistic)


def _copies(test: ScoreTest, j: int, count: int, rng: np.random.Generator) -> np.ndarray:
    functions, statistics = test.inputs.test_functions(j, test.n_functions), []
    rows, reach = _exchangeable_rows(test, j)
    places = np.argsort(rows)
    for start in range(0, count, test.batch_size):
        size = min(test.batch_size, count - start)
        if j in test.structure:
            orders = test.structure.copies(j, test.inputs.ranks[j], size, rng)
        else:
            keys = reach * rng.random((size, len(rows))) + np.arange(len(rows))
            orders = rows[np.argsort(keys, axis=1)][:, places]
        shuffled = np.take(functions, orders, axis=1).swapaxes(0, 1)
        statistics.append(test.of_terms(shuffled, ordered=j not in test.inputs.levels))
    return np.concatenate(statistics)


def _exchangeable_rows(test: ScoreTest, j: int) -> tuple[np.ndarray, float]:
    """An order of the rows, and how far along it a value may move in a copy.

    Where the active inputs predict input j, values move only among rows with a like prediction,
    so that the copies keep the dependence.
    """
    n_rows = test.inputs.n_rows
    dependence = test.inputs.dependence(j, test.active)
    if dependence is None:
        return np.arange(n_rows), 1e6 * n_rows
    predicted, share = dependence
    # Moves stay within a third of the spread that the prediction leaves.
    return np.argsort(predicted, kind="stable"), max(8, n_rows * np.sqrt(1 - share) / 3)


def tail_significance(copies: np.ndarray, statistic: float) -> float:
    """A count among the copies, and an exponential tail beyond the highest of them.

    Under a true model the tail of a log Bayes factor falls at least as fast as exp(-t), so that
    slope is the steepest allowed; a misfit makes the copies' own slope gentler.
    """
    reached = int(np.sum(copies >= statistic - 1e-3))
    counted = -np.log((reached + 1) / (len(copies) + 1))
    if reached >= _TAIL:
        return float(counted)
    start, *highest = np.sort(copies)[-_TAIL - 1 :]
    beyond, excess = statistic - start, np.mean(highest) - start + 1e-9
    # Lomax's tail is the exponential one after allowing for the error of its slope.
    decay = min(beyond, _TAIL * np.log1p(beyond / (_TAIL * excess)))
    extended = np.log((len(copies) + 1) / (_TAIL + 1)) + decay
    return float(min(extended, counted) if reached > 1 else extended)
