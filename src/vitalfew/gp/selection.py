"""Which inputs matter: the cheap half of the method, with no indices or figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.dataset import Dataset, Sample
from vitalfew.gp.confirm import Confirmation, Verdict
from vitalfew.gp.kernel import Kernel
from vitalfew.gp.options import GpOptions
from vitalfew.gp.problem import Problem
from vitalfew.gp.search import grow
from vitalfew.gp.surrogate import Surrogate

NEAR_MISS_CHANCE = 0.5
_WILD = 6.0  # standard deviations


@dataclass(frozen=True)
class Selection:
    sample: Sample
    problem: Problem
    verdict: Verdict
    wild_rows: np.ndarray  # positions in the sample of rows that were set aside

    @property
    def active_names(self) -> list[str]:
        """The selected inputs in the surrogate's order."""
        return [self.problem.inputs.names[j] for j in self.verdict.fit.kernel.active]

    @property
    def selected(self) -> list[str]:
        """The selected inputs, the best supported first."""
        return sorted(self.active_names, key=lambda name: -self.evidence[name])

    @cached_property
    def evidence(self) -> pd.Series:
        """For every input, the log10 Bayes factor for an effect, given the other selected ones."""
        evidence = pd.Series(self.verdict.statistics / np.log(10), self.problem.inputs.names)
        return evidence.reindex(self.sample.X.columns, fill_value=0.0)

    @property
    def near_misses(self) -> dict[str, float]:
        """Unselected inputs, each with the false-alarm rate that would have admitted it."""
        chances = sorted(self.verdict.chances.items(), key=lambda item: item[1])
        names = self.problem.inputs.names
        return {names[j]: chance for j, chance in chances if chance < NEAR_MISS_CHANCE}

    @cached_property
    def surrogate(self) -> Surrogate:
        """The scale that shows effects best may not predict best in the response's own units."""
        problem, fit = self.problem, self.verdict.fit
        surrogate = problem.surrogate(fit)
        if fit.scale == 0 or surrogate.explained > 0.99:
            return surrogate
        plain = problem.surrogate(problem.on_plain_scale(fit))
        return plain if plain.explained > surrogate.explained else surrogate

    def predict(self, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The response at new rows and its standard deviation without noise, in its own units."""
        return self.surrogate.predict(X)

    @cached_property
    def left_out_residuals(self) -> np.ndarray:
        """For each row of the sample, its response less the prediction from the other rows."""
        predicted = np.empty(len(self.sample.y))
        kept = np.delete(np.arange(len(predicted)), self.wild_rows)
        predicted[kept] = self.surrogate.left_out_predictions()
        if len(self.wild_rows):
            predicted[self.wild_rows] = self.predict(self.sample.X.iloc[self.wild_rows])[0]
        return self.sample.y - predicted


def select(
    sample: Sample,
    options: GpOptions,
    seed: int,
    known: Iterable[str] = (),
    start: Iterable[str] = (),
) -> Selection:
    """Select from a sample that has no `obstacle`.

    Inputs in `known` are selected without a test. Those in `start`, such as an earlier answer,
    begin the search and are tested like any other.
    """
    known, rng = list(known), np.random.default_rng(seed)
    problem = Problem(sample.X, sample.y)
    verdict = _decide(problem, options.false_alarm_rate, known, list(start), rng)
    selection = Selection(sample, problem, verdict, np.empty(0, dtype=int))

    wild_rows = _wild_rows(selection)
    if len(wild_rows):
        y = sample.y.copy()
        y[wild_rows] = np.nan
        tame = Dataset(sample.X, pd.DataFrame({"y": y})).sample("y")
        if not tame.obstacle:
            problem = Problem(tame.X, tame.y)
            verdict = _decide(problem, options.false_alarm_rate, known, [], rng)
            return Selection(sample, problem, verdict, wild_rows)
    return selection


def _wild_rows(selection: Selection) -> np.ndarray:
    """The few rows that lie far from all the others, and that the fit cannot explain either."""
    y = selection.sample.y
    if len(y) < 20 or len(np.unique(y)) < 10:
        return np.empty(0, dtype=int)
    distances = np.abs(y - np.median(y))
    suspects = np.argsort(-distances, kind="stable")[: 1 + len(y) // 100]
    suspects = suspects[distances[suspects] > _WILD * np.delete(y, suspects).std()]
    if len(suspects):
        fit = selection.problem.surrogate(selection.verdict.fit)
        errors = np.abs(fit.pull) / np.sqrt(fit.precisions)
        typical = np.sqrt(np.mean(np.delete(errors, suspects) ** 2))
        suspects = suspects[errors[suspects] > _WILD * typical]
        missed_by = np.abs(y - fit.left_out_predictions())[suspects]
        suspects = suspects[missed_by > 0.6 * distances[suspects]]
    return np.sort(suspects)


def _decide(
    problem: Problem, rate: float, known: list[str], start: list[str], rng: np.random.Generator
) -> Verdict:
    names = problem.inputs.names
    forced = {j for j, name in enumerate(names) if name in known}
    first = [j for j, name in enumerate(names) if name in known or name in start]
    fit = problem.fit(Kernel.empty())
    if first:
        fit = problem.adding(fit, first)
    fit = grow(problem, fit, forced, price=float(np.log(len(names) / rate)) - 1)
    return Confirmation(problem, forced, rate, rng).run(fit)
