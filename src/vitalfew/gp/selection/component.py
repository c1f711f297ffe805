"""Selection for one number: a response, or one principal component of a series."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.fit import Converged, ModelFit, assess, converge
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.selection.candidates import distinct
from vitalfew.gp.selection.jumps import best_edge
from vitalfew.gp.selection.products import best_pair
from vitalfew.gp.selection.score_test import ScoreTest
from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.selection.confirm import Confirmation, Confirmed
from vitalfew.gp.selection.minor import gap_fillers, minor_inputs
from vitalfew.gp.selection.search import MOST_ACTIVE, grow

STAND_IN_CORRELATION = 0.95
_MINOR_LEVEL, _ONLY_LEVEL = 0.3, 0.7
_MOST_TO_START = MOST_ACTIVE - 3  # leaves the search some room


@dataclass(frozen=True)
class Component:
    model: ModelFit
    selected: list[int]
    evidence: np.ndarray  # log Bayes factors
    chances: dict[int, float]  # of near misses: the false-alarm rate that would admit each
    stand_ins: dict[int, tuple[int, float]]  # the selected input, and the rank correlation
    gap_fillers: dict[int, int]


def fit_component(
    problem: Problem,
    rate: float,
    known: Set[int],
    start: Sequence[int],
    expected: np.ndarray,
    searches: bool,
    rng: np.random.Generator,
) -> tuple[Converged, Confirmed | None]:
    """The polynomial comes first. A process is sought only where that leaves something to find."""
    confirmation = Confirmation(problem, known, rate, rng)
    empty, penalty = problem.fit(Kernel.empty()), float(np.log(len(expected) / rate)) - 1
    polynomial = None if problem.is_long and searches else converge(problem, empty, expected)
    if polynomial and not searches:
        return polynomial, None
    fit = confirmation.admit_cliff(empty)
    if polynomial:
        evidence = polynomial.shrinkage.evidence()
        start = [*start, *distinct(problem.inputs, evidence, _CLEAR * penalty, _MOST_TO_START)]
    if first := [j for j in dict.fromkeys(start) if j not in fit.kernel.active][:_MOST_TO_START]:
        fit = problem.adding(fit, first)
    if polynomial is None:
        # The tests see every row and the likelihood does not, so they go first.
        fit = confirmation.admit_clear(fit)
        confirmed = confirmation.run(grow(problem, fit, set(fit.kernel.active), penalty))
    elif _is_dense(polynomial, fit, penalty):
        return (converge(problem, fit, expected, polynomial) if DENSE_M1 else polynomial), None
    else:
        confirmed = confirmation.run(grow(problem, fit, confirmation.known, penalty))
    fit = confirmed.fit
    if polynomial and not fit.kernel.active:
        return polynomial, confirmed
    twins = _stand_ins(problem, fit.kernel.active)
    expected = np.where(np.isin(np.arange(len(expected)), list(twins)), 0, expected)
    is_afresh = polynomial is None or twins or polynomial.is_beaten_by(fit)
    return converge(problem, fit, expected, None if is_afresh else polynomial), confirmed

DENSE_M1=False
_CLEAR = 0.4

def _is_dense(polynomial: Converged, fit: ExactFit, penalty: float) -> bool:
    """Whether many small effects outweigh all that a process in the leading inputs could add."""
    problem, model, active = polynomial.problem, polynomial.shrinkage, fit.kernel.active
    if problem.structure or not active or polynomial.is_beaten_by(fit) or model.left_out_error > _DENSE_ERROR:
        return False
    if np.delete(model.sizes, active).sum() < _DENSE_TAIL * model.noise:
        return False
    everyone = range(len(problem.inputs))
    statistics = ScoreTest(problem, model.posterior, active).of_inputs(everyone)
    pair = best_pair(problem.inputs, model.posterior, everyone)[1]
    edge = best_edge(problem, model.posterior, everyone)[0]
    return statistics.max() < penalty and max(pair, edge) < 2

_DENSE_ERROR, _DENSE_TAIL = 0.5, 0.5

def complete(
    converged: Converged,
    confirmed: Confirmed | None,
    known: Set[int],
    rate: float,
    rng: np.random.Generator,
) -> Component:
    """Tests the inputs outside the process in the model of all inputs."""
    problem, fit, model = converged.problem, converged.fit, assess(converged, rng)
    active = fit.kernel.active if confirmed else ()
    selected, chances = list(dict.fromkeys([*active, *known])), dict[int, float]()
    if not (fit.is_exact or problem.is_design):
        level = rate * (_MINOR_LEVEL if confirmed else _ONLY_LEVEL)
        passed, chances = minor_inputs(problem, converged.shrinkage, selected, level, rng)
        chances = {j: chance * rate / level for j, chance in chances.items()}
        selected += passed
    fillers = gap_fillers(problem, converged.shrinkage, selected, rate)

    twins = _stand_ins(problem, selected)
    evidence = converged.shrinkage.evidence()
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
