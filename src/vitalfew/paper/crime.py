"""The error measures of the paper's section 5, as shares of the response's variance."""

from dataclasses import replace
from typing import Any

import numpy as np

from vitalfew.chang_lee import r
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem
from vitalfew.chang_lee.sensitivity import rows_for_tgp
from vitalfew.core.seeds import derive_seed
from vitalfew.paper.published import CRIME_KEPT

_FOLDS = 10
# BART's own default for prediction, which costs BayesTree half an hour for each five.
_BART_EFFORT: dict[str, dict[str, Any]] = {
    "full": {"bart_trees": 200},
    "quick": {"bart_trees": 20, "bart_draws": 100},
}


def error_share(
    measure: str,
    problem: Problem,
    fives: dict[str, list[str]],
    options: ChangLeeOptions,
    effort: str,
    seed: int,
) -> float:
    """The ten-fold error of somebody's five, or a model's residual on the paper's inputs."""
    options = replace(options, **_BART_EFFORT[effort])
    if measure in fives:
        return _ten_fold(problem.restricted_to(fives[measure]), options, seed)
    if measure == "least-squares":
        kept = problem.restricted_to(list(map(str, CRIME_KEPT)))
        X = np.column_stack([np.ones(len(kept.y)), kept.X])
        return float(np.var(kept.y - X @ np.linalg.lstsq(X, kept.y)[0], ddof=1))
    five = problem.restricted_to(fives["paper"])
    if measure == "tgp":
        X, y = rows_for_tgp(five.X, five.y, options)
        return float(np.mean((y - r.tgp_fit(X, y, options, seed)) ** 2))
    every = np.ones(len(five.y), dtype=bool)
    return float(np.mean(_bart_errors(five, every, every, options, seed) ** 2))


def _ten_fold(problem: Problem, options: ChangLeeOptions, seed: int) -> float:
    """The mean over folds of the prediction errors' variance. The seed alone fixes the folds."""
    folds = np.random.default_rng(seed).permutation(len(problem.y)) % _FOLDS
    errors = [
        _bart_errors(problem, folds != k, folds == k, options, derive_seed(seed, k))
        for k in range(_FOLDS)
    ]
    return float(np.mean([fold.var(ddof=1) for fold in errors]))


def _bart_errors(
    problem: Problem, train: np.ndarray, test: np.ndarray, options: ChangLeeOptions, seed: int
) -> np.ndarray:
    X, y = problem.X, problem.y
    _, draws = r.bart(X[train], y[train], options, options.bart_trees, seed, X[test])
    assert draws is not None
    return y[test] - draws.mean(axis=0)
