"""Analyse responses with `cp-bootstrap`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset, Sample
from vitalfew.core.errors import UserError
from vitalfew.core.summaries import Summary
from vitalfew.cp_bootstrap import exhibits, wording
from vitalfew.cp_bootstrap.bootstrap import Bootstrap, run_bootstrap
from vitalfew.cp_bootstrap.cross_validation import cross_validated_r2
from vitalfew.cp_bootstrap.device import open_device
from vitalfew.cp_bootstrap.full_model import COLLINEAR, UnsuitableData, fit_full_model
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.submodel import Submodel
from vitalfew.result import Finding, Result, nothing_selected, selection_table

METHOD = "cp-bootstrap"
KeptBy = tuple[str, list[str]]  # another method, and the inputs that it kept


def analyse_dataset(
    dataset: Dataset,
    options: CpOptions,
    seed: int,
    *,
    summaries: Sequence[Summary] = (),
    mixtures: Sequence[Sequence[str]] = (),
    earlier: Sequence[Result] = (),
    is_alone: bool = True,
) -> list[Result]:
    """A result for each response, and for each summary of a series.

    Only the inputs that the `earlier` results kept are studied. Unless this method `is_alone`, data
    that it cannot take get an empty result and no error, so that the other methods still answer.
    """
    kept_by = {r.response: (r.method, r.details.get("kept", r.selected)) for r in earlier}

    def results_of(response: str) -> list[Result]:
        own = replace(
            dataset,
            responses=dataset.responses.filter(items=[response]),
            series={name: series for name, series in dataset.series.items() if name == response},
        )
        try:
            samples = own.summarised(summaries, METHOD).samples()
        except UserError as refusal:
            return [declined(response, refusal)]
        return [result_of(s, kept_by.get(s.response, kept_by.get(response))) for s in samples]

    def result_of(sample: Sample, kept: KeptBy | None) -> Result:
        try:
            return analyse(sample, options, seed, kept, mixtures)
        except UnsuitableData as refusal:
            return declined(sample.response, refusal)

    def declined(response: str, refusal: UserError) -> Result:
        if is_alone:
            raise refusal
        empty = nothing_selected(METHOD, response, list(dataset.inputs.columns), "not analysed")
        return replace(empty, findings=[Finding("not_analysed", f"Not analysed: {refusal}")])

    return [result for response in dataset.response_names for result in results_of(response)]


def analyse(
    sample: Sample,
    options: CpOptions,
    seed: int,
    kept_by: KeptBy | None = None,
    mixtures: Sequence[Sequence[str]] = (),
) -> Result:
    return analyse_with_models(sample, options, seed, kept_by, mixtures)[0]


def analyse_with_models(
    sample: Sample,
    options: CpOptions,
    seed: int,
    kept_by: KeptBy | None = None,
    mixtures: Sequence[Sequence[str]] = (),
) -> tuple[Result, Bootstrap | None]:
    """The result, and the bootstrap behind it unless there was nothing to analyse."""
    if sample.y.ndim > 1:
        raise UnsuitableData(
            "cp-bootstrap takes one number for each row, not a series. Pass a summary of it, such "
            "as its mean, or use the method gp."
        )
    device = open_device(options.device)
    obstacle, first_method = sample.obstacle, None
    if kept_by and not obstacle:
        first_method, inputs = kept_by
        others = list(sample.X.columns.difference(inputs))
        sample = _without(sample, others, f"left out: not kept by {first_method}")
        obstacle = f"{first_method} kept no input" if sample.obstacle else None
    if obstacle:
        return nothing_selected(METHOD, sample.response, sample.all_inputs, obstacle), None
    implied = _implied_members(sample, mixtures)
    sample = _without(sample, implied, "left out: follows from the rest of its mixture")
    run = run_bootstrap(fit_full_model(sample.X, sample.y, sample.response), options, seed, device)
    return _result(run, sample, implied, first_method, seed), run


def _without(sample: Sample, inputs: list[str], note: str) -> Sample:
    left_out = dict.fromkeys(inputs, note) | sample.left_out
    return replace(sample, X=sample.X.drop(columns=inputs), left_out=left_out)


def _implied_members(sample: Sample, mixtures: Sequence[Sequence[str]]) -> list[str]:
    """For each mixture whose sum repeats the intercept, its member least correlated with y."""
    implied = []
    for mixture in mixtures:
        members = sample.X.filter(items=list(mixture))
        if members.shape[1] > 1 and np.ptp(members.sum(axis=1)) < COLLINEAR:
            implied.append(str(members.corrwith(pd.Series(sample.y)).abs().idxmin()))
    return implied


def _result(
    run: Bootstrap, sample: Sample, implied: list[str], first_method: str | None, seed: int
) -> Result:
    missing = sample.X.isna().sum()
    best = Submodel(run.full, run.kept[run.best])
    found = _ranked_inputs(run, best, missing)
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, sample.left_out),
        evidence_meaning="the share of bootstrap resamples whose best model holds the input",
        explained=cross_validated_r2(run.full, sample.X, sample.y, run.options, seed),
        explained_meaning=wording.explained_meaning(first_method),
        trust=wording.trust(run),
        next_step=wording.next_step(run),
        findings=wording.findings(run, list(missing.index[missing > 0]), implied, first_method),
        details=_details(run) | {"kept_by": first_method},
        figures=[
            exhibits.inclusion_figure(found, run.options.n_resamples),
            exhibits.cp_figure(run),
        ],
        tables=[exhibits.models_table(run), exhibits.coefficients_table(best)],
        methods_text=wording.methods_text(run, first_method),
        references=list(wording.REFERENCES),
    )


def _ranked_inputs(run: Bootstrap, best: Submodel, missing: pd.Series) -> pd.DataFrame:
    """The best model's inputs first; then by inclusion frequency; then by F in the full model."""
    full = run.full
    squares = np.bincount(full.owners, np.square(full.root @ full.scores))
    f_values = (squares / np.bincount(full.owners))[1:]
    selected, inclusion = run.kept[run.best, 1:], run.inclusion[1:]
    notes = [
        f"{count} of {full.rows} values missing, replaced by the mean" if count else ""
        for count in missing
    ]
    columns = {
        "selected": selected,
        "evidence": inclusion,
        "note": notes,
        "direction": best.directions(),
    }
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
        "r2_on_fitted_rows": run.full.r_squared(run.extra_rss[run.best]),
        "full_model_r2": run.full.r_squared(),
    }
