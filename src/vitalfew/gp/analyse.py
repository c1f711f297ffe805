"""The `gp` method's whole answer for one response: the selection, and its description."""

import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp import figures, wording
from vitalfew.gp.indices.positions import indices_by_position
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.options import GpOptions
from vitalfew.gp.selection.select import select
from vitalfew.result import GROUP_COLUMNS, Result, nothing_selected, selection_table

METHOD = "gp"


def analyse(sample: Sample, options: GpOptions, seed: int) -> Result:
    """For a table."""
    if sample.obstacle:
        return nothing_selected(METHOD, sample.response, sample.all_inputs, sample.obstacle)
    return describe(Shares(select(sample, options, seed), seed), options)


def describe(shares: Shares, options: GpOptions) -> Result:
    selection, sample, rate = shares.selection, shares.selection.sample, options.false_alarm_rate
    found = shares.table.assign(evidence=selection.evidence)
    found["selected"] = found.index.isin(selection.selected)
    found = found.sort_values("selected", ascending=False, kind="stable")
    notes = sample.left_out | wording.notes(selection)
    drawn = [figures.main_effects_figure(shares)]
    if len(shares.interactions):
        drawn.append(figures.interactions_figure(shares.interactions))
    is_series = selection.expansion.positions is not None
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, notes),
        evidence_meaning=wording.EVIDENCE_MEANING,
        explained=selection.explained,
        explained_meaning="cross-validated",
        trust=wording.trust(selection, rate),
        next_step=wording.next_step(selection),
        findings=wording.findings(shares),
        details={
            "false_alarm_rate": rate,
            "selected_share": shares.selected_share,
            "unexplained": shares.unexplained,
            "near_misses": list(selection.near_misses),
            "stand_ins": {name: twin for name, (twin, _) in selection.stand_ins.items()},
            "gap_fillers": selection.gap_fillers,
            "dependent_inputs": bool(shares.dependence.among_selected),
            "dependent_rows": bool(selection.structure),
            "fitted_scale": shares.models[0].surface.link.warp.kind,
            "wild_values": sample.y[selection.wild_rows].tolist(),
        },
        figures=[*drawn, figures.predictions_figure(selection)],
        tables=figures.tables(selection, shares.interactions),
        methods_text=wording.methods_text(selection, rate),
        references=wording.references(selection),
        emulator=selection.emulator.to_bytes(),
        groups=_groups(shares),
        by_position=indices_by_position(shares) if is_series else None,
    )


def _groups(shares: Shares) -> pd.DataFrame | None:
    """The declared groups, and each block of tied inputs, for which Sobol indices hold exactly."""
    space = shares.selection.space
    if space is None or not (space.groups or space.blocks):
        return None
    groups = dict(space.groups)
    for block in space.blocks:
        if set(block) not in map(set, groups.values()):
            groups[" + ".join(block)] = block
    table = pd.DataFrame({name: shares.of_group(members) for name, members in groups.items()}).T
    table = table.sort_values("total", ascending=False).rename_axis("group").reset_index()
    return table[GROUP_COLUMNS]
