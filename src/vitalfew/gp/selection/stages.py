"""The polynomial comes first. A Gaussian process is sought only where that leaves something."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.fit import Converged, converge
from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.selection.candidates import distinct
from vitalfew.gp.selection.confirm import Confirmation, Confirmed
from vitalfew.gp.selection.jumps import with_steps
from vitalfew.gp.selection.products import best_pair
from vitalfew.gp.selection.proxies import stand_ins
from vitalfew.gp.selection.score_test import ScoreTest
from vitalfew.gp.selection.search import MOST_ACTIVE, grow
from vitalfew.gp.selection.wild import wild_rows

_MOST_TO_START = MOST_ACTIVE - 3  # leaves the search some room
_PROMISING = 0.4  # of the penalty: the evidence with which an input starts in the process
_STRONG = 30.0  # the sum of an input's squared scores
_FAINT = 2.0  # evidence below which the polynomial has missed an input
# The process's error over the polynomial's: below the first it is the better model, and above the
# second it is not worth a search.
_DECISIVE, _HOPELESS = 0.6, 0.9
_DENSE_ERRORS = (0.003, 0.5)  # a polynomial that is more exact, or poorer, says too little
_DENSE_LEADERS = 4  # with fewer clear inputs, a hidden product can pass for many small effects
_DENSE_TAIL = 0.5  # the minor effects' variance over the noise
_HINT = 2.0  # significance of a pair that is worth a search


@dataclass(frozen=True)
class Stages:
    model: Converged
    confirmed: Confirmed | None  # the search's result, if there was one


def polynomial_only(problem: Problem, expected: np.ndarray) -> Stages:
    return Stages(converge(problem, problem.fit(Kernel.empty()), expected), None)


def with_search(
    problem: Problem,
    expected: np.ndarray,
    rate: float,
    known: Set[int],
    start: Sequence[int],
    rng: np.random.Generator,
) -> Stages:
    confirmation = Confirmation(problem, known, rate, rng)
    penalty, empty = float(np.log(len(expected) / rate)) - 1, problem.fit(Kernel.empty())
    if problem.is_long:
        # The tests see every row and the likelihood does not, so they go first.
        fit = confirmation.admit_clear(_starting(problem, confirmation.admit_cliff(empty), start))
        confirmed = confirmation.run(grow(problem, fit, set(fit.kernel.active), penalty))
        return Stages(_with_process(problem, confirmed.fit, expected), confirmed)

    polynomial = converge(problem, empty, expected)
    evidence, strengths = polynomial.shrinkage.evidence(), polynomial.shrinkage.strengths()
    only_in_pairs = np.flatnonzero((strengths > _STRONG) & (evidence < penalty)).tolist()
    clear = distinct(problem.inputs, evidence, _PROMISING * penalty, _MOST_TO_START)
    posterior = polynomial.shrinkage.posterior
    errors = posterior.alpha / posterior.precisions / polynomial.shrinkage.row_weights
    fit = _starting(
        problem, confirmation.admit_cliff(empty, errors), [*start, *only_in_pairs, *clear]
    )
    fit = with_steps(problem, fit)
    if not only_in_pairs and _is_dense(polynomial, fit, penalty):
        return Stages(polynomial, None)

    confirmed = confirmation.run(grow(problem, fit, confirmation.known, penalty))
    fit, active = confirmed.fit, list(confirmed.fit.kernel.active)
    if active and (polynomial.relative_error(fit) < _DECISIVE or stand_ins(problem.inputs, active)):
        return Stages(_with_process(problem, fit, expected), confirmed)
    # A process that was tuned on these rows flatters them, so it stays only where it is needed.
    if any(
        len(problem.steps(j)) or (evidence[j] < _FAINT and strengths[j] < _STRONG) for j in active
    ):
        return Stages(converge(problem, fit, expected, polynomial), confirmed)
    return Stages(polynomial, confirmed)


def _starting(problem: Problem, fit: ExactFit, inputs: Sequence[int]) -> ExactFit:
    new = [j for j in dict.fromkeys(inputs) if j not in fit.kernel.active]
    room = min(_MOST_TO_START, len(fit.y) - 2 - len(fit.kernel.active))
    return problem.adding(fit, new[:room]) if new and room > 0 else fit


def _with_process(problem: Problem, fit: ExactFit, expected: np.ndarray) -> Converged:
    """Stand-ins stay out of the polynomial, where they would share their twins' effects."""
    is_twin = np.isin(np.arange(len(expected)), list(stand_ins(problem.inputs, fit.kernel.active)))
    return converge(problem, fit, np.where(is_twin, 0, expected))


def _is_dense(polynomial: Converged, fit: ExactFit, penalty: float) -> bool:
    """Whether many small effects outweigh all that a process in the leading inputs could add."""
    problem, model, active = polynomial.problem, polynomial.shrinkage, fit.kernel.active
    if (
        len(active) < _DENSE_LEADERS
        or any(map(problem.structure.has_long_runs, active))
        or len(wild_rows(problem, fit))
        or any(len(problem.steps(j)) for j in active)
        or polynomial.relative_error(fit) < _HOPELESS
        or not _DENSE_ERRORS[0] < model.left_out_error < _DENSE_ERRORS[1]
        or np.delete(model.sizes, active).sum() < _DENSE_TAIL * model.noise
        or stand_ins(problem.inputs, active)
    ):
        return False
    everyone = range(len(problem.inputs))
    return (
        best_pair(problem.inputs, model.posterior, everyone)[1] < _HINT
        and ScoreTest(problem, model.posterior, active[:4]).of_inputs(everyone).max() < penalty
    )
