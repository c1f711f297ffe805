"""Which inputs matter: the cheap half of the method, with no indices or figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset, Sample
from vitalfew.gp.aliases import aliased_with, main_effects_first, main_effects_suffice
from vitalfew.gp.confirm import Confirmation, Verdict
from vitalfew.gp.kernel import Kernel
from vitalfew.gp.odd_rows import replicate_groups, wild_rows
from vitalfew.gp.options import GpOptions
from vitalfew.gp.problem import Problem
from vitalfew.gp.search import MOST_ACTIVE, grow
from vitalfew.gp.surrogate import Surrogate

NEAR_MISS_CHANCE = 0.5


@dataclass(frozen=True)
class Selection:
    sample: Sample
    problem: Problem
    verdict: Verdict
    places: np.ndarray  # each sample row's row in the problem: replicates share one; -1 if wild

    @property
    def wild_rows(self) -> np.ndarray:
        return np.flatnonzero(self.places < 0)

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

    @cached_property
    def aliased(self) -> list[str]:
        """Selected inputs whose effect the design cannot tell from an interaction of the others."""
        inputs, active = self.problem.inputs, self.verdict.fit.kernel.active
        return [
            inputs.names[j]
            for j in active
            if aliased_with(inputs, [j], [k for k in active if k != j])
        ]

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
        if self.aliased and main_effects_suffice(
            problem.inputs,
            problem.y,
            fit.kernel.active,
            problem.outside(fit),
            1 - surrogate.explained,
        ):
            return problem.surrogate(problem.additive(fit))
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
        predicted = self.surrogate.left_out_predictions()[self.places]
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
    groups = replicate_groups(sample.X, sample.y)
    problem = _problem(sample, groups)
    verdict = _decide(problem, options.false_alarm_rate, known, list(start), rng)
    wild = wild_rows(problem, verdict.fit)
    if len(wild):
        groups = np.where(np.isin(groups, wild), -1, groups - np.searchsorted(wild, groups))
        problem = _problem(sample, groups)
        verdict = _decide(problem, options.false_alarm_rate, known, [], rng)
    return Selection(sample, problem, verdict, groups)


def _problem(sample: Sample, places: np.ndarray) -> Problem:
    if np.array_equal(places, np.arange(len(places))):
        return Problem(sample.X, sample.y)
    means = pd.Series(sample.y).groupby(places).transform("mean")
    y = means.mask(pd.Series(places).duplicated() | (places < 0))
    # An input that varied only in the wild rows is now constant, and drops out.
    rest = Dataset(sample.X.reset_index(drop=True), y.to_frame("y")).sample("y")
    return Problem(rest.X, rest.y)


def _decide(
    problem: Problem, rate: float, known: list[str], start: list[str], rng: np.random.Generator
) -> Verdict:
    """The search, repeated while a designed table's main effects show that it passed one over."""
    names = problem.inputs.names
    verdict = _search(problem, rate, known, start, rng)
    fit, active = verdict.fit, verdict.fit.kernel.active
    aliases = aliased_with(problem.inputs, problem.outside(fit), active)
    if not aliases:
        return verdict
    # A warp makes interactions of its own, whose aliases must not be selected.
    responses = [fit.scales.apply(scale, problem.y) for scale in sorted({0, fit.scale})]
    sure = min(
        (main_effects_first(problem.inputs, y, active, aliases, rate) for y in responses), key=len
    )
    if not sure or len({*active, *sure}) > MOST_ACTIVE:
        return verdict
    known, start = known + [names[j] for j in sure], [names[j] for j in active]
    return _decide(problem, rate, known, start, rng)


def _search(
    problem: Problem, rate: float, known: list[str], start: list[str], rng: np.random.Generator
) -> Verdict:
    names = problem.inputs.names
    forced = {j for j, name in enumerate(names) if name in known}
    first = [j for j, name in enumerate(names) if name in known or name in start]
    fit = problem.fit(Kernel.empty())
    if first:
        fit = problem.adding(fit, first)
    confirmation = Confirmation(problem, forced, rate, rng)
    price = float(np.log(max(len(names), 1) / rate)) - 1
    if len(fit.y) < len(problem.y):
        # In a long table the tests see every row and the likelihood does not, so they go first.
        fit = confirmation.admit_clear(fit)
        return confirmation.run(grow(problem, fit, set(fit.kernel.active), price))
    return confirmation.run(grow(problem, fit, forced, price))
