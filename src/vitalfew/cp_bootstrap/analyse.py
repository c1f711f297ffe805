"""Analyse one response with `cp-bootstrap`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.cp_bootstrap import exhibits, wording
from vitalfew.cp_bootstrap.bootstrap import Bootstrap, run_bootstrap
from vitalfew.cp_bootstrap.device import open_device
from vitalfew.cp_bootstrap.full_model import UnsuitableData, fit_full_model
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.result import Result, nothing_selected, selection_table

METHOD = "cp-bootstrap"


def analyse(
    sample: Sample, options: CpOptions, seed: int, kept_by: tuple[str, list[str]] | None = None
) -> Result:
    """`kept_by` names another method and the inputs that it kept, the only ones to study."""
    return analyse_with_models(sample, options, seed, kept_by)[0]


def analyse_or_decline(
    sample: Sample, options: CpOptions, seed: int, kept_by: tuple[str, list[str]] | None
) -> Result:
    """Beside other methods, data that this one cannot take must not cost their answers."""
    try:
        return analyse(sample, options, seed, kept_by)
    except UnsuitableData as refusal:
        declined = nothing_selected(METHOD, sample.response, sample.all_inputs, "not analysed")
        return replace(declined, warnings=[f"Not analysed: {refusal}"])


def analyse_with_models(
    sample: Sample, options: CpOptions, seed: int, kept_by: tuple[str, list[str]] | None = None
) -> tuple[Result, Bootstrap | None]:
    """The result, and the bootstrap behind it unless there was nothing to analyse."""
    device = open_device(options.device)
    obstacle, first_method = sample.obstacle, None
    if kept_by and not obstacle:
        first_method, inputs = kept_by
        others = sample.X.columns.difference(inputs)
        notes = dict.fromkeys(others, f"left out: not kept by {first_method}") | sample.left_out
        sample = replace(sample, X=sample.X.drop(columns=others), left_out=notes)
        obstacle = f"{first_method} kept no input" if sample.obstacle else None
    if obstacle:
        return nothing_selected(METHOD, sample.response, sample.all_inputs, obstacle), None
    run = run_bootstrap(fit_full_model(sample.X, sample.y, sample.response), options, seed, device)
    return _result(run, sample, first_method), run


def _result(run: Bootstrap, sample: Sample, first_method: str | None) -> Result:
    missing = sample.X.isna().sum()
    found = _ranked_inputs(run, missing)
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, sample.left_out),
        evidence_meaning="the share of bootstrap resamples whose best model holds the input",
        explained=run.full.r_squared(run.extra_rss[run.best]),
        explained_meaning="by a straight-line fit, not cross-validated",
        trust=wording.trust(run),
        next_step=wording.next_step(run),
        warnings=wording.warnings(run, list(missing.index[missing > 0]), first_method),
        details=_details(run) | {"kept_by": first_method},
        figures=[
            exhibits.inclusion_figure(found, run.options.n_resamples),
            exhibits.cp_figure(run),
        ],
        tables=[exhibits.models_table(run), exhibits.coefficients_table(run)],
        methods_text=wording.methods_text(run, first_method),
        references=list(wording.REFERENCES),
    )


def _ranked_inputs(run: Bootstrap, missing: pd.Series) -> pd.DataFrame:
    """The best model's inputs first; then by inclusion frequency; then by F in the full model."""
    full = run.full
    squares = np.bincount(full.owners, np.square(full.root @ full.scores))
    f_values = (squares / np.bincount(full.owners))[1:]
    selected, inclusion = run.kept[run.best, 1:], run.inclusion[1:]
    notes = [
        f"{count} of {full.rows} values missing, replaced by the mean" if count else ""
        for count in missing
    ]
    columns = {"selected": selected, "evidence": inclusion, "note": notes}
    return pd.DataFrame(columns, missing.index).take(np.lexsort((-f_values, -inclusion, ~selected)))


def _details(run: Bootstrap) -> dict[str, Any]:
    parsimonious = run.options.criterion == "unbiased-min-p"
    return {
        "device": run.device.name,
        "hardware": run.device.hardware,
        "rows": run.full.rows,
        "columns": run.full.width,
        "resamples": run.options.n_resamples,
        "criterion": run.options.criterion,
        "promising_models": len(run.cp),
        "size": int(run.sizes[run.best]),
        "cp": float(run.cp[run.best]),
        "aic": float(run.aic[run.best]),
        "frequency": float(run.frequency[run.best]),
        "rival_frequency": run.rival_frequency,
        "intercept_kept": bool(run.kept[run.best, 0]),
        "intercept_frequency": float(run.inclusion[0]),
        "fits_well": run.fits_well,
        "clear_winner": run.clear_winner,
        "share_without_unbiased_model": run.biased_share if parsimonious else None,
        "full_model_r2": run.full.r_squared(),
    }
