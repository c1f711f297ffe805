"""Rows that would mislead the selection: replicates and wild values."""

import numpy as np
import pandas as pd

from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.problem import Problem

_WILD = 6.0  # standard deviations


def replicate_groups(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """A number for each row, in order of first appearance, which its replicates share.

    Whatever replicates have in common, any input would seem to predict, so they count once.
    Rows that repeat by nature, in a small factorial design or among coarse inputs, count in full.
    """
    groups = pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    firsts = np.unique(groups, return_index=True)[1]
    n_repeats = len(y) - len(firsts)
    if n_repeats and (len(firsts) >= 20 or np.array_equal(y, y[firsts][groups])):
        shares = (X[name].iloc[firsts].value_counts(normalize=True, dropna=False) for name in X)
        by_chance = np.prod([np.sum(share**2) for share in shares]) * len(firsts) ** 2 / 2
        if by_chance < 0.1 * len(firsts) and np.ptp(pd.Series(y).groupby(groups).mean()) > 0:
            return groups
    return np.arange(len(y))


def wild_rows(problem: Problem, fit: ExactFit) -> np.ndarray:
    """The few rows that lie far from all the others, and that the fit cannot explain either."""
    y = problem.y
    if len(y) < 20 or len(np.unique(y)) < 10:
        return np.empty(0, dtype=int)
    distances = np.abs(y - np.median(y))
    suspects = np.argsort(-distances, kind="stable")[: 1 + len(y) // 100]
    suspects = suspects[distances[suspects] > _WILD * np.delete(y, suspects).std()]
    if len(suspects):
        surrogate = problem.surrogate(fit)
        errors = np.abs(surrogate.pull) / np.sqrt(surrogate.precisions)
        typical = np.sqrt(np.mean(np.delete(errors, suspects) ** 2))
        missed_by = np.abs(y - surrogate.left_out_predictions())
        suspects = suspects[((errors > _WILD * typical) & (missed_by > 0.6 * distances))[suspects]]
    return np.sort(suspects)
