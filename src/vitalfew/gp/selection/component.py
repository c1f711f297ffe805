"""Selection for one number: a response, or one principal component of a series."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from vitalfew.gp.model.assess import ModelFit, assess
from vitalfew.gp.selection.confirm import admitting_rate
from vitalfew.gp.selection.minor import gap_fillers, minor_inputs
from vitalfew.gp.selection.proxies import stand_ins
from vitalfew.gp.selection.stages import Stages

# The level of the tests in the polynomial, as a share of the false-alarm rate.
_LEVEL_ALONE, _LEVEL_AFTER_SEARCH = 0.7, 0.25


@dataclass(frozen=True)
class Component:
    model: ModelFit
    selected: list[int]
    evidence: np.ndarray  # log Bayes factors
    chances: dict[int, float]  # of near misses: the false-alarm rate that would admit each
    stand_ins: dict[int, tuple[int, float]]  # the selected input, and the rank correlation
    gap_fillers: dict[int, int]


def complete(stages: Stages, known: Set[int], rate: float, rng: np.random.Generator) -> Component:
    """Tests the inputs that the search did not select, in the model of all inputs."""
    problem, model, confirmed = stages.model.problem, stages.model.shrinkage, stages.confirmed
    active = list(confirmed.fit.kernel.active) if confirmed else []
    selected, evidence = list(dict.fromkeys([*active, *known])), model.evidence()
    chances = dict[int, float]()
    if confirmed and confirmed.fit.is_exact:  # what is left is rounding error
        evidence = evidence.clip(max=0)
    elif not problem.is_design:
        level = _LEVEL_AFTER_SEARCH if confirmed else _LEVEL_ALONE
        margins = minor_inputs(problem, model, selected, level * rate, rng)
        selected += [j for j, margin in margins.items() if margin > 0]
        chances = {j: admitting_rate(rate, margin) for j, margin in margins.items()}
    if confirmed:
        evidence[active] = confirmed.statistics[active]
        chances |= {j: min(chance, chances.get(j, 1)) for j, chance in confirmed.chances.items()}

    twins = stand_ins(problem.inputs, selected)
    fillers = gap_fillers(problem, model, selected, rate)
    near_misses = {j: c for j, c in chances.items() if j not in selected and j not in twins}
    selected = [j for j in selected if j not in fillers]
    return Component(assess(stages.model, rng), selected, evidence, near_misses, twins, fillers)
