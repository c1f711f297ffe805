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
_MOST_NEAR_MISSES = 4
_MANY = 6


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
        self._passed: dict[int, float] = {}  # input -> its statistic when it last passed

    def run(self, fit: ExactFit) -> Verdict:
        problem, admitted = self._problem, set[int]()
        while True:
            proven, held = self._drop_unproven(swap_proxies(problem, fit, self._known))
            fit = proven
            while True:
                scan, statistics = problem.scan(fit)
                new, chances = self._newcomers(fit, scan, statistics, admitted)
                if not new and not fit.is_exact:
                    outside = problem.outside(fit, admitted)
                    pair, strength = best_pair(problem.inputs, scan.fit, outside)
                    new = pair if strength > -np.log(_PAIRS_SHARE * self._rate) else []
                if not new or len(fit.kernel.active) >= MOST_ACTIVE:
                    break
                admitted.update(new)
                fit = problem.adding(fit, new)
            if fit is proven:
                statistics[list(held)] = list(held.values())
                return Verdict(fit, statistics, chances)

    def admit_clear(self, fit: ExactFit) -> ExactFit:
        """A head start: the inputs that pass at once, for as long as they come in numbers."""
        while True:
            new, _ = self._newcomers(fit, *self._problem.scan(fit), barred=set())
            if new:
                fit = self._problem.adding(fit, new)
            if len(new) < _MANY:
                return fit

    def _bar(self, n_in_doubt: int) -> float:
        return float(np.log(max(n_in_doubt, 1) / (_SINGLES_SHARE * self._rate)))

    def _newcomers(
        self, fit: ExactFit, scan: Scan, statistics: np.ndarray, barred: Set[int]
    ) -> tuple[list[int], dict[int, float]]:
        """The inputs that pass, and the rate that would admit each of those tested.

        Tests run from the best down, and end at an input that may only echo a newcomer.
        """
        problem, new, chances = self._problem, list[int](), dict[int, float]()
        bar = self._bar(len(problem.outside(fit)))
        room = 0 if fit.is_exact else max(MOST_ACTIVE - len(fit.kernel.active), 0)
        for j in problem.distinct(statistics, above=bar - 7, most=room):
            if len(chances) - len(new) == _MOST_NEAR_MISSES or problem.inputs.dependence(j, new):
                break
            margin = self._margin(scan, j, statistics[j], bar)
            chances[j] = min(1.0, self._rate * float(np.exp(max(-margin, 0))))
            if margin > 0 and j not in barred:
                new.append(j)
        return new, chances

    def _drop_unproven(self, fit: ExactFit) -> tuple[ExactFit, dict[int, float]]:
        """The fit in which every input passes, and their statistics."""
        problem, active = self._problem, fit.kernel.active
        bar, share_seen = self._bar(len(problem.outside(fit)) + 1), len(fit.y) / len(problem.y)
        statistics, doubtful = {}, []
        for j in active:
            if share_seen < 1 and j in self._passed and not problem.inputs.dependence(j, active):
                # With many rows, only an input that moves with j could explain its effect away.
                statistics[j] = self._passed[j]
                continue
            reduced = problem.without(fit, j)
            gain = _sound_gain(fit, reduced)
            statistics[j] = gain / share_seen
            if j not in self._known and self._in_doubt(j, gain, bar):
                doubtful.append(j)
                if share_seen < 1:
                    statistics[j] = self._evidence(fit, reduced, j)[1]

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
        """How far the input's surprise lies above the bar."""
        in_doubt = self._in_doubt(j, statistic, bar)
        margin = (surprise(scan, j, statistic, bar, self._rng) if in_doubt else statistic) - bar
        if margin > 0 and not self._problem.inputs.dependence(j, scan.fit.kernel.active):
            self._passed[j] = statistic
        return margin


def _sound_gain(fit: ExactFit, reduced: ExactFit) -> float:
    """The gain in log likelihood, discounted where it may rest on a few extreme rows."""
    return (fit.log_likelihood - reduced.log_likelihood) * reduced.normality
