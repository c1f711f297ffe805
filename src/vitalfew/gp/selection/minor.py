"""Tests in the model of all inputs, where other minor effects no longer count as noise."""

from collections.abc import Sequence

import numpy as np

from vitalfew.gp.model.kernel import NOISE_FLOOR
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.shrinkage import Shrinkage
from vitalfew.gp.selection.confirm import BEYOND_DOUBT, holm_bar
from vitalfew.gp.selection.permutation import significance
from vitalfew.gp.selection.score_test import ScoreTest

_N_FUNCTIONS = 6
_WITHIN_REACH = 6.0  # of the bar, for the log Bayes factor
_RELATED = 0.1  # squared rank correlation


def minor_inputs(
    problem: Problem, model: Shrinkage, active: Sequence[int], rate: float, rng: np.random.Generator
) -> dict[int, float]:
    """How far each promising input's significance lies above its bar. Over 0, it has passed."""
    evidence, passed, margins = model.evidence(), list[int](), dict[int, float]()
    evidence[list(active)] = -np.inf
    evidence[model.sizes < 10 * NOISE_FLOOR] = -np.inf
    for j in np.argsort(-evidence, kind="stable").tolist():
        bar = holm_bar(len(evidence) - len(active) - len(passed), rate)
        if evidence[j] < bar - _WITHIN_REACH:
            break
        is_plain = not (problem.inputs.is_sparse(j) or problem.structure.has_long_runs(j))
        if evidence[j] > bar + BEYOND_DOUBT and is_plain and not problem.is_long:
            margins[j] = evidence[j] - bar
        else:
            test = ScoreTest(problem, model.without(j), [*active, *passed], main_only=_N_FUNCTIONS)
            margins[j] = significance(test, j, test.of_inputs([j])[j], bar, rng) - bar
        if margins[j] > 0:
            passed.append(j)
    return margins


def gap_fillers(
    problem: Problem, model: Shrinkage, selected: Sequence[int], rate: float
) -> dict[int, int]:
    """Inputs that predict only where a related input is missing, each with that input."""
    inputs, fillers = problem.inputs, dict[int, int]()
    for k in selected:
        is_present = ~np.isnan(inputs.values[k])
        others = [] if is_present.all() else [j for j in selected if j != k and j not in fillers]
        for j, overlap in zip(others, inputs.overlaps(k, others), strict=True):
            fills = np.any(~is_present & ~np.isnan(inputs.values[j]))
            if overlap > _RELATED and fills and k not in fillers:
                test = ScoreTest(problem, model.without(j), selected, main_only=_N_FUNCTIONS)
                functions = inputs.test_functions(j, _N_FUNCTIONS) * is_present
                statistic = test.of_terms(functions[None], ordered=j not in inputs.levels)[0]
                if statistic < holm_bar(1, rate):
                    fillers[j] = k
    return fillers
