"""Selection for one number: a response, or one principal component of a series."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.fit import ModelFit, fit_model
from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.selection.confirm import Confirmation, Confirmed
from vitalfew.gp.selection.minor import gap_fillers, minor_inputs
from vitalfew.gp.selection.search import MOST_ACTIVE, grow

STAND_IN_CORRELATION = 0.95
_MOST_TO_START = MOST_ACTIVE - 3  # leaves the search some room


@dataclass(frozen=True)
class Component:
    model: ModelFit
    selected: list[int]
    evidence: np.ndarray  # log Bayes factors
    chances: dict[int, float]  # of near misses: the false-alarm rate that would admit each
    stand_ins: dict[int, tuple[int, float]]  # the selected input, and the rank correlation
    gap_fillers: dict[int, int]


def search(
    problem: Problem, rate: float, known: Set[int], start: Sequence[int], rng: np.random.Generator
) -> Confirmed:
    """The Gaussian process in the inputs that pass their tests."""
    confirmation = Confirmation(problem, known, rate, rng)
    fit = confirmation.admit_cliff(problem.fit(Kernel.empty()))
    if first := [j for j in start if j not in fit.kernel.active][:_MOST_TO_START]:
        fit = problem.adding(fit, first)
    penalty = float(np.log(len(problem.inputs) / rate)) - 1
    if problem.is_long:
        # The tests see every row and the likelihood does not, so they go first.
        fit = confirmation.admit_clear(fit)
        return confirmation.run(grow(problem, fit, set(fit.kernel.active), penalty))
    return confirmation.run(grow(problem, fit, confirmation.known, penalty))


def complete(
    problem: Problem,
    confirmed: Confirmed | None,
    known: Set[int],
    expected: np.ndarray,
    rate: float,
    rng: np.random.Generator,
) -> Component:
    """Fits all inputs beside the process, if there is one, and tests the others in that model."""
    fit = confirmed.fit if confirmed else problem.fit(Kernel.empty())
    active, twins = fit.kernel.active, _stand_ins(problem, fit.kernel.active)
    expected = np.where(np.isin(np.arange(len(expected)), list(twins)), 0, expected)
    model = fit_model(problem, fit, expected, rng)
    selected, chances = list(dict.fromkeys([*active, *known])), dict[int, float]()
    if not (fit.is_exact or problem.is_design):
        passed, chances = minor_inputs(problem, model.shrinkage, selected, rate, rng)
        selected += passed
    fillers = gap_fillers(problem, model.shrinkage, selected, rate)

    evidence = model.shrinkage.evidence()
    if fit.is_exact:  # what is left is rounding error
        evidence = evidence.clip(max=0)
    if confirmed:
        evidence[list(active)] = confirmed.statistics[list(active)]
        chances |= {j: min(c, chances.get(j, 1)) for j, c in confirmed.chances.items()}
    near_misses = {j: c for j, c in chances.items() if j not in selected and j not in twins}
    selected = [j for j in selected if j not in fillers]
    return Component(model, selected, evidence, near_misses, twins, fillers)


def _stand_ins(problem: Problem, active: Sequence[int]) -> dict[int, tuple[int, float]]:
    """Other inputs that nearly repeat an active one, each with the closest."""
    inputs, found = problem.inputs, dict[int, tuple[int, float]]()
    outside = sorted(set(range(len(inputs))) - set(active))
    # In a few rows, unrelated inputs can agree closely by chance.
    by_chance = 1 - (20 * len(inputs)) ** (-2 / max(inputs.n_rows - 2, 1))
    for j in active:
        overlaps = inputs.overlaps(j, outside)
        for position in np.flatnonzero(overlaps > max(STAND_IN_CORRELATION**2, by_chance) - 1e-5):
            correlation = min(float(np.sqrt(overlaps[position])), 1.0)
            if correlation > found.get(outside[position], (j, 0))[1]:
                found[outside[position]] = j, correlation
    return found
