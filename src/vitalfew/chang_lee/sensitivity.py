"""Stage 3: tgp's sensitivity indices, with the real inputs or with one made inert."""

import numpy as np

from vitalfew.chang_lee import r
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem


def index_draws(problem: Problem, options: ChangLeeOptions, seed: int) -> dict[str, np.ndarray]:
    """Posterior draws (draws, inputs) of the `main` and `total` effects."""
    main, total = _sens(problem.X, problem.y, options, seed)
    return {"main": main, "total": total}


def inert_main_effect(problem: Problem, column: int, options: ChangLeeOptions, seed: int) -> float:
    """The column's mean main effect once it is shuffled, which keeps its distribution."""
    X = problem.X.copy()
    X[:, column] = np.random.default_rng(seed).permutation(X[:, column])
    main, _ = _sens(X, problem.y, options, seed)
    return float(main[:, column].mean())


def rows_for_tgp(
    X: np.ndarray, y: np.ndarray, options: ChangLeeOptions
) -> tuple[np.ndarray, np.ndarray]:
    n, n_inputs = X.shape
    if not options.sens_rows or n <= options.sens_rows:
        return X, y
    # Not the job's seed: replicates must see the same rows.
    rng = np.random.default_rng(n)
    rows = np.sort(rng.choice(n, max(options.sens_rows, n_inputs + 2), replace=False))
    return X[rows], y[rows]


def _sens(
    X: np.ndarray, y: np.ndarray, options: ChangLeeOptions, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    n_inputs = X.shape[1]
    X, y = rows_for_tgp(X, y, options)
    if n_inputs == 1:  # tgp refuses a single input
        X = np.column_stack([X, np.random.default_rng(seed).random(len(X))])
    main, total = r.sens(X, y, options, seed)
    return main[:, :n_inputs], total[:, :n_inputs]
