"""The stopping rule: an input stays, or joins, only if it beats its inert copies.

Each is tested given all the other selected inputs, at Holm's level for the inputs still in doubt.
"""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.pairs import best_pair
from vitalfew.gp.problem import Problem
from vitalfew.gp.reference import surprise
from vitalfew.gp.scan import Scan
from vitalfew.gp.search import MOST_ACTIVE
from vitalfew.gp.swap import swap_proxies

_SINGLES_SHARE, _PAIRS_SHARE = 0.7, 0.05  # of the false-alarm rate; the rest covers the search
_TUNING_ALLOWANCE = 8.0  # log likelihood that tuning an inert input's parameters may gain
_BEYOND_DOUBT = 30.0  # log likelihood above the bar
_MOST_TESTED = 6  # newcomers in a round


@dataclass(frozen=True)
class Verdict:
    fit: ExactFit
    statistics: np.ndarray  # log Bayes factor of every input, given the other selected ones
    chances: dict[int, float]  # for the best unselected inputs: the rate that would admit each


class Confirmation:
    def __init__(
        self, problem: Problem, known: Set[int], rate: float, rng: np.random.Generator
    ) -> None:
        self._problem, self._known, self._rate, self._rng = problem, known, rate, rng

    def run(self, fit: ExactFit) -> Verdict:
        problem, admitted = self._problem, set[int]()
        while True:
            fit, held = self._drop_unproven(swap_proxies(problem, fit, self._known))
            scan = Scan(problem.inputs, problem.on_all_rows(fit))
            statistics = scan.of_inputs(problem.outside(fit))
            chances = {} if fit.is_exact else self._chances(scan, statistics, problem.outside(fit))
            new = [j for j, chance in chances.items() if chance < self._rate and j not in admitted]
            if not new and not fit.is_exact:
                pair, strength = best_pair(problem.inputs, scan.fit, problem.outside(fit, admitted))
                new = pair if strength > -np.log(_PAIRS_SHARE * self._rate) else []
            if not new or len(fit.kernel.active) >= MOST_ACTIVE:
                statistics[list(held)] = list(held.values())
                return Verdict(fit, statistics, chances)
            admitted.update(new)
            fit = problem.adding(fit, new)

    def _bar(self, n_in_doubt: int) -> float:
        return float(np.log(n_in_doubt / (_SINGLES_SHARE * self._rate)))

    def _chances(self, scan: Scan, statistics: np.ndarray, outside: list[int]) -> dict[int, float]:
        if not outside:
            return {}
        bar, chances = self._bar(len(outside)), {}
        for j in self._problem.distinct(statistics, above=bar - 7, most=_MOST_TESTED):
            margin = self._margin(scan, j, statistics[j], bar)
            chances[j] = min(1.0, self._rate * float(np.exp(-margin)))
        return chances

    def _drop_unproven(self, fit: ExactFit) -> tuple[ExactFit, dict[int, float]]:
        problem = self._problem
        statistics = {j: _sound_gain(fit, problem.without(fit, j)) for j in fit.kernel.active}
        bar = self._bar(len(problem.outside(fit)) + 1)
        doubtful = [
            j
            for j in sorted(statistics.keys() - self._known)
            if self._in_doubt(j, statistics[j], bar)
        ]
        if len(doubtful) > 1 and len(fit.y) < len(problem.y):
            # The likelihood saw only some rows, and the weakest must go first.
            statistics |= {j: self._evidence(fit, problem.without(fit, j), j)[1] for j in doubtful}
        for j in sorted(doubtful, key=statistics.__getitem__):
            reduced = problem.fit(problem.without(fit, j).kernel)
            scan, statistics[j] = self._evidence(fit, reduced, j)
            if self._margin(scan, j, statistics[j], bar) <= 0:
                return self._drop_unproven(reduced)
        return fit, statistics

    def _evidence(self, fit: ExactFit, reduced: ExactFit, j: int) -> tuple[Scan, float]:
        scan = Scan(self._problem.inputs, self._problem.on_all_rows(reduced))
        statistic = scan.of_inputs([j])[j]
        if self._problem.inputs.is_sparse(j):
            return scan, statistic
        # The likelihood also sees joint effects of an order that the scan does not try.
        return scan, max(statistic, _sound_gain(fit, reduced) - _TUNING_ALLOWANCE)

    def _in_doubt(self, j: int, statistic: float, bar: float) -> bool:
        return statistic < bar + _BEYOND_DOUBT or self._problem.inputs.is_sparse(j)

    def _margin(self, scan: Scan, j: int, statistic: float, bar: float) -> float:
        if self._in_doubt(j, statistic, bar):
            return surprise(scan, j, statistic, bar, self._rng) - bar
        return statistic - bar


def _sound_gain(fit: ExactFit, reduced: ExactFit) -> float:
    """The gain in log likelihood, discounted where it may rest on a few extreme rows."""
    return (fit.log_likelihood - reduced.log_likelihood) * reduced.normality
