"""The `gp` method's whole answer for one response: the selection, and its description."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp import figures
from vitalfew.gp.dependence import dependent_pair, stand_ins
from vitalfew.gp.importance import PAIR_COLUMNS, Importance, leave_out_importance, sobol_importance
from vitalfew.gp.marginals import Marginal
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection import Selection, select
from vitalfew.gp.wording import EVIDENCE_MEANING, REFERENCES, Wording
from vitalfew.result import Figure, Result, nothing_selected, selection_table

METHOD = "gp"
DrawInputs = Callable[[int, np.random.Generator], pd.DataFrame]
_POSTERIOR_DRAWS = 128
_POPULATION = 20_000  # rows that stand for a simulator's input distribution


def analyse(
    sample: Sample, options: GpOptions, seed: int, draw_inputs: DrawInputs | None = None
) -> Result:
    """`draw_inputs(n, rng)` gives the independent inputs of a simulator; a table has none."""
    if sample.obstacle:
        return nothing_selected(METHOD, sample.response, sample.all_inputs, sample.obstacle)
    return describe(select(sample, options, seed), options, seed, draw_inputs)


def describe(
    selection: Selection, options: GpOptions, seed: int, draw_inputs: DrawInputs | None = None
) -> Result:
    sample, simulated = selection.sample, draw_inputs is not None
    dependent = None if simulated else dependent_pair(selection)
    importance, drawn = _measure(selection, dependent is not None, seed, draw_inputs)
    twins = stand_ins(selection)
    near_misses = {
        name: chance
        for name, chance in selection.near_misses.items()
        if name not in set(twins["input"])
    }
    explained = selection.surrogate.explained if selection.selected else None
    wording = Wording(
        selection, options.false_alarm_rate, explained, dependent, list(near_misses), simulated
    )

    others = selection.evidence.drop(selection.selected).sort_values(ascending=False, kind="stable")
    found = importance.indices.assign(selected=True)
    found = found.reindex([*found.index, *others.index]).assign(evidence=selection.evidence)
    notes = sample.left_out | dict.fromkeys(near_misses, "near miss")
    notes |= dict(
        zip(twins["input"], [f"stand-in for {n}" for n in twins["stands_in_for"]], strict=True)
    )
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, notes),
        evidence_meaning=EVIDENCE_MEANING,
        explained=explained,
        explained_meaning="cross-validated",
        trust=f"{wording.trust()} {wording.scale()}" if selection.selected else wording.trust(),
        next_step=wording.next_step(),
        warnings=wording.warnings(),
        details={
            "false_alarm_rate": options.false_alarm_rate,
            "near_misses": list(near_misses),
            "stand_ins": dict(zip(twins["input"], twins["stands_in_for"], strict=True)),
            "dependent_inputs": dependent is not None,
            "fitted_scale": selection.surrogate.warp.kind,
            "wild_values": sample.y[selection.wild_rows].tolist(),
        },
        figures=drawn,
        tables=figures.tables(near_misses, twins, importance.interactions),
        methods_text=wording.methods_text(),
        references=REFERENCES,
    )


def _measure(
    selection: Selection, dependent: bool, seed: int, draw_inputs: DrawInputs | None
) -> tuple[Importance, list[Figure]]:
    if not selection.selected:
        return Importance(pd.DataFrame(), pd.DataFrame(columns=PAIR_COLUMNS)), []
    rng = np.random.default_rng([seed, 1])
    inputs, active = selection.problem.inputs, selection.verdict.fit.kernel.active
    if draw_inputs is None:
        population = inputs.values[list(active)]
    else:
        population = inputs.to_array(draw_inputs(_POPULATION, rng), active)
    draws = selection.surrogate.draw(_POSTERIOR_DRAWS, rng)
    if dependent:
        importance = leave_out_importance(selection)
    else:
        marginals = [Marginal(values, only_a_sample=draw_inputs is None) for values in population]
        importance = sobol_importance(selection, draws, marginals, rng)
    drawn = [
        figures.indices_figure(importance.indices, dependent),
        figures.main_effects_figure(selection, list(importance.indices.index), draws, population),
    ]
    if len(importance.interactions):
        drawn.append(figures.interactions_figure(importance.interactions))
    return importance, [*drawn, figures.predictions_figure(selection)]
