"""The stopping rule for the process: an input stays, or joins, only if it beats its inert copies.

Each is tested given all the other active inputs, at Holm's level for the inputs still in doubt.
"""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.selection.candidates import distinct
from vitalfew.gp.selection.jumps import best_edge, with_steps
from vitalfew.gp.selection.permutation import significance
from vitalfew.gp.selection.products import best_pair
from vitalfew.gp.selection.proxies import swap_proxies
from vitalfew.gp.selection.score_test import ScoreTest, score_outside
from vitalfew.gp.selection.search import MOST_ACTIVE

# Each test's level, as a share of the false-alarm rate. They overlap, so the sum is measured.
_SINGLES_LEVEL, _PAIRS_LEVEL, _EDGES_LEVEL = 0.6, 0.05, 0.45
_TUNING_ALLOWANCE = 8.0  # log likelihood that tuning an inert input's parameters may gain
BEYOND_DOUBT = 30.0  # log likelihood above the bar
_WITHIN_REACH = 7.0  # a log Bayes factor that much below the bar can still pass
_MOST_NEAR_MISSES = 4
_MANY = 6


@dataclass(frozen=True)
class Confirmed:
    fit: ExactFit
    statistics: np.ndarray  # log Bayes factor of every input, given the other active ones
    chances: dict[int, float]  # for the best of the others: the rate that would admit each


def holm_bar(n_in_doubt: int, level: float) -> float:
    """The significance that an input needs."""
    return float(np.log(max(n_in_doubt, 1) / level))


class Confirmation:
    def __init__(
        self, problem: Problem, known: Set[int], rate: float, rng: np.random.Generator
    ) -> None:
        self._problem, self.known, self._rate, self._rng = problem, set(known), rate, rng
        self._passed: dict[int, float] = {}  # input -> its statistic when it last passed

    def run(self, fit: ExactFit) -> Confirmed:
        problem, admitted = self._problem, set[int]()
        while True:
            proven, held = self._drop_unproven(swap_proxies(problem, fit, self.known))
            fit = self.admit_cliff(proven)
            while True:
                test, statistics = score_outside(problem, fit)
                new, chances = self._newcomers(fit, test, statistics, admitted)
                if not new and not fit.is_exact:
                    outside = problem.outside(fit, [*admitted, *problem.structure.inputs])
                    pair, strength = best_pair(problem.inputs, test.fit, outside)
                    new = pair if strength > holm_bar(1, _PAIRS_LEVEL * self._rate) else []
                if not new or len(fit.kernel.active) >= MOST_ACTIVE:
                    break
                admitted.update(new)
                fit = with_steps(problem, problem.adding(fit, new))
            if fit is proven:
                statistics[list(held)] = list(held.values())
                return Confirmed(fit, statistics, chances)

    def admit_clear(self, fit: ExactFit) -> ExactFit:
        """A head start: the inputs that pass at once, for as long as they come in numbers."""
        while True:
            new, _ = self._newcomers(fit, *score_outside(self._problem, fit), barred=set())
            if new:
                fit = self._problem.adding(fit, new)
            if len(new) < _MANY:
                return fit

    def admit_cliff(self, fit: ExactFit, errors: np.ndarray | None = None) -> ExactFit:
        """With the input at whose end the errors jump, if there is one. It needs no other test.

        By default the errors are those of `fit`.
        """
        problem = self._problem
        if fit.is_exact:
            return fit
        if errors is None:
            residuals = problem.residuals(fit)
            errors = residuals.alpha / np.sqrt(residuals.precisions)
        strength, j, low, high = best_edge(problem, errors, problem.outside(fit))
        if strength < holm_bar(1, _EDGES_LEVEL * self._rate):
            return fit
        self.known.add(j)
        problem.add_step(j, low, high)
        return problem.adding(fit, [j])

    def _bar(self, n_in_doubt: int) -> float:
        return holm_bar(n_in_doubt, _SINGLES_LEVEL * self._rate)

    def _newcomers(
        self, fit: ExactFit, test: ScoreTest, statistics: np.ndarray, barred: Set[int]
    ) -> tuple[list[int], dict[int, float]]:
        """The inputs that pass, and the rate that would admit each of those tested.

        Tests run from the best down, and end at an input that may only echo a newcomer.
        """
        inputs, new, chances = self._problem.inputs, list[int](), dict[int, float]()
        bar = self._bar(len(self._problem.outside(fit)))
        room = 0 if fit.is_exact else MOST_ACTIVE - len(fit.kernel.active)
        for j in distinct(inputs, statistics, above=bar - _WITHIN_REACH, most=room):
            if len(chances) - len(new) == _MOST_NEAR_MISSES or inputs.dependence(j, new):
                break
            margin = self._margin(test, j, statistics[j], bar)
            chances[j] = admitting_rate(self._rate, margin)
            if margin > 0 and j not in barred:
                new.append(j)
        return new, chances

    def _drop_unproven(self, fit: ExactFit) -> tuple[ExactFit, dict[int, float]]:
        """The fit in which every input passes, and their statistics."""
        problem, active = self._problem, fit.kernel.active
        bar, share_seen = self._bar(len(problem.outside(fit)) + 1), len(fit.y) / len(problem.y)
        statistics, doubtful = {}, []
        for j in active:
            if problem.is_long and j in self._passed and not problem.inputs.dependence(j, active):
                # With many rows, only an input that moves with j could explain its effect away.
                statistics[j] = self._passed[j]
                continue
            reduced = problem.without(fit, j)
            gain = _sound_gain(fit, reduced)
            statistics[j] = gain / share_seen
            if j not in self.known and self._in_doubt(j, gain, bar):
                doubtful.append(j)
                if problem.is_long:
                    statistics[j] = self._evidence(fit, reduced, j)[1]

        for j in sorted(doubtful, key=statistics.__getitem__):
            reduced = problem.fit(problem.without(fit, j).kernel)
            test, statistics[j] = self._evidence(fit, reduced, j)
            if self._margin(test, j, statistics[j], bar) <= 0:
                return self._drop_unproven(reduced)
        return fit, statistics

    def _evidence(self, fit: ExactFit, reduced: ExactFit, j: int) -> tuple[ScoreTest, float]:
        test = ScoreTest(self._problem, self._problem.residuals(reduced), reduced.kernel.active)
        statistic = test.of_inputs([j])[j]
        if self._problem.inputs.is_sparse(j):
            return test, statistic
        # The likelihood also sees joint effects of an order that the score test does not try.
        return test, max(statistic, _sound_gain(fit, reduced) - _TUNING_ALLOWANCE)

    def _in_doubt(self, j: int, statistic: float, bar: float) -> bool:
        problem = self._problem
        is_unmodelled = problem.is_long and j in problem.structure
        return statistic < bar + BEYOND_DOUBT or problem.inputs.is_sparse(j) or is_unmodelled

    def _margin(self, test: ScoreTest, j: int, statistic: float, bar: float) -> float:
        """How far the input's significance lies above the bar."""
        in_doubt = self._in_doubt(j, statistic, bar)
        margin = (significance(test, j, statistic, bar, self._rng) if in_doubt else statistic) - bar
        if margin > 0 and not self._problem.inputs.dependence(j, test.active):
            self._passed[j] = statistic
        return margin


def admitting_rate(rate: float, margin: float) -> float:
    """The false-alarm rate at which an input that missed the bar by so much would pass."""
    return min(1.0, rate * float(np.exp(max(-margin, 0))))


def _sound_gain(fit: ExactFit, reduced: ExactFit) -> float:
    """The gain in log likelihood, discounted where it may rest on a few extreme rows."""
    return (fit.log_likelihood - reduced.log_likelihood) * reduced.normality
