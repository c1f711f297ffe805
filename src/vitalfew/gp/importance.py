"""How much each selected input matters, as shares of variance with 95% intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from vitalfew.gp.kernel import Kernel
from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.marginals import Marginal
from vitalfew.gp.selection import Selection
from vitalfew.gp.sobol import Sobol

_MOST_PAIRS = 10
SMALLEST_INTERACTION = 0.002
PAIR_COLUMNS = ["input", "other_input", "share", "share_low", "share_high"]


@dataclass(frozen=True)
class Importance:
    indices: pd.DataFrame  # by input, the most important first
    interactions: pd.DataFrame  # PAIR_COLUMNS, the strongest first


def interval(draws: np.ndarray) -> np.ndarray:
    """The mean and the 95% limits over the last axis, which they replace."""
    low, high = np.quantile(draws, [0.025, 0.975], axis=-1)
    return np.stack([draws.mean(axis=-1).clip(low, high), low, high], axis=-1)


def sobol_importance(
    selection: Selection,
    draws: Callable[[np.ndarray], np.ndarray],
    marginals: list[Marginal],
    rng: np.random.Generator,
) -> Importance:
    """For independent inputs: the Sobol indices of the surrogate's posterior draws."""
    names = selection.active_names
    sobol = Sobol(draws, marginals, [names.index(name) for name in selection.selected], rng)
    joint = np.median(sobol.total - sobol.first_order, axis=1) + 0.05 * sobol.total.mean(axis=1)
    likely = sorted(combinations(range(len(names)), 2), key=lambda pair: -joint[list(pair)].prod())
    rows = [
        [names[i], names[k], *interval(sobol.interaction(i, k))] for i, k in likely[:_MOST_PAIRS]
    ]
    pairs = pd.DataFrame(rows, columns=PAIR_COLUMNS)
    pairs = pairs[pairs["share"] >= SMALLEST_INTERACTION].sort_values("share", ascending=False)
    indices = _table(names, interval(sobol.first_order), interval(sobol.total))
    return Importance(indices, pairs.reset_index(drop=True))


def leave_out_importance(selection: Selection) -> Importance:
    """For dependent inputs: what each predicts alone, and what is lost without it.

    Both are shares of the response's variance, from refits judged on left-out rows.
    """
    problem, fit = selection.problem, selection.verdict.fit
    y = problem.y

    def errors(refit: ExactFit) -> np.ndarray:
        return (y - problem.surrogate(refit).left_out_predictions()) ** 2

    def share(savings: np.ndarray) -> np.ndarray:
        margin = 1.96 * savings.std() / np.sqrt(len(y))
        return np.clip((savings.mean() + np.array([0, -margin, margin])) / y.var(), 0, 1)

    empty = problem.fit(Kernel.empty())
    with_none, with_all = (y - y.mean()) ** 2, errors(fit)
    alone = [share(with_none - errors(problem.adding(empty, [j]))) for j in fit.kernel.active]
    lost = [
        share(errors(problem.fit(problem.without(fit, j).kernel)) - with_all)
        for j in fit.kernel.active
    ]
    indices = _table(selection.active_names, np.array(alone), np.array(lost))
    return Importance(indices, pd.DataFrame(columns=PAIR_COLUMNS))


def _table(names: list[str], first_order: np.ndarray, total: np.ndarray) -> pd.DataFrame:
    columns = [kind + end for kind in ("first_order", "total") for end in ("", "_low", "_high")]
    table = pd.DataFrame(np.hstack([first_order, total]), names, columns)
    return table.sort_values(["total", "first_order"], ascending=False)
