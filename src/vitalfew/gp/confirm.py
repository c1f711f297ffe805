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
_MOST_TESTED, _MOST_DOUBTS = 20, 4  # newcomers in a round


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
            fit, held = self._drop_unproven(swap_proxies(problem, fit, self._known))
            scan = Scan(problem.inputs, problem.on_all_rows(fit))
            statistics = scan.of_inputs(problem.outside(fit))
            chances = {} if fit.is_exact else self._chances(scan, statistics, problem.outside(fit))
            new = [j for j, chance in chances.items() if chance < self._rate and j not in admitted]
            if not new and not fit.is_exact:
                pair, strength = best_pair(problem.inputs, scan.fit, problem.outside(fit, admitted))
                new = pair if strength > -np.log(_PAIRS_SHARE * self._rate) else []
            new = new[: max(MOST_ACTIVE - len(fit.kernel.active), 0)]
            if not new:
                statistics[list(held)] = list(held.values())
                return Verdict(fit, statistics, chances)
            admitted.update(new)
            fit = problem.adding(fit, new)

    def admit_independent(self, fit: ExactFit) -> ExactFit:
        """Add the inputs that pass, from the best down, until one depends on those before it."""
        problem = self._problem
        while outside := problem.outside(fit):
            scan = Scan(problem.inputs, problem.on_all_rows(fit))
            statistics, bar, new = scan.of_inputs(outside), self._bar(len(outside)), list[int]()
            room = max(MOST_ACTIVE - len(fit.kernel.active), 0)
            for j in problem.distinct(statistics, above=bar, most=room):
                if problem.inputs.dependence(j, [*fit.kernel.active, *new]):
                    return problem.adding(fit, new) if new else fit
                if self._margin(scan, j, statistics[j], bar) > 0:
                    new.append(j)
            if new:
                fit = problem.adding(fit, new)
            if len(new) < 6:  # a few more the search can take in its stride
                break
        return fit

    def _bar(self, n_in_doubt: int) -> float:
        return float(np.log(n_in_doubt / (_SINGLES_SHARE * self._rate)))

    def _chances(self, scan: Scan, statistics: np.ndarray, outside: list[int]) -> dict[int, float]:
        """From the best candidate down, until several have failed or may repeat a better one."""
        bar, chances, doubts = self._bar(max(len(outside), 1)), {}, 0
        for j in self._problem.distinct(statistics, above=bar - 7, most=_MOST_TESTED):
            margin = self._margin(scan, j, statistics[j], bar)
            chances[j] = min(1.0, self._rate * float(np.exp(-margin)))
            doubts += margin <= 0 or bool(self._problem.inputs.dependence(j, list(chances)))
            if doubts == _MOST_DOUBTS:
                break
        return chances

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
