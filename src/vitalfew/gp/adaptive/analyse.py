"""The answer of a simulator study: the surrogate's description, and the check on the simulator."""

from dataclasses import replace
from typing import Any

from vitalfew.core.batches import Batch
from vitalfew.gp.adaptive import exhibits, wording
from vitalfew.gp.adaptive.check import CONFIDENCE
from vitalfew.gp.adaptive.costs import runs_to_finish
from vitalfew.gp.adaptive.ledger import Ledger
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.adaptive.standing import Standing
from vitalfew.gp.analyse import METHOD, describe
from vitalfew.gp.selection import select
from vitalfew.inputs.space import Space
from vitalfew.result import Result, nothing_selected

_NO_NEWCOMERS = 1e-100  # a false-alarm rate that admits hardly any input but the known ones
_UNCONFIRMED = "the surrogate's pick was too slight for the simulator to confirm"


def analyse_study(
    history: list[Batch], space: Space, options: AdaptiveOptions, budget: int, seed: int
) -> list[Result]:
    """A result per response, once `propose` has returned None for the same arguments."""
    ledger = Ledger(history, space)
    is_out_of_rounds = ledger.spent < budget and ledger.rounds_used(budget) >= options.max_rounds
    limit: wording.Limit = "round limit reached" if is_out_of_rounds else "budget spent"
    standings = [Standing(ledger, response, options, seed) for response in ledger.response_names]
    # Responses with the same selection share their runs.
    needs = {tuple(s.kept): runs_to_finish(s) for s in standings if s.outcome is None}
    return [_result(standing, limit, sum(needs.values())) for standing in standings]


def _result(standing: Standing, limit: wording.Limit, more_runs: int) -> Result:
    result = _described(standing)
    notes = dict.fromkeys({*standing.picks} - {*standing.kept}, _UNCONFIRMED)
    notes |= dict.fromkeys(standing.tests.acting, "moving it alone changed the response")
    rows = zip(result.selection["input"], result.selection["note"], strict=True)
    result.selection["note"] = [notes.get(name, note) for name, note in rows]
    return replace(
        result,
        trust=wording.trust(standing, result),
        next_step=wording.next_step(standing, limit, more_runs),
        warnings=wording.warnings(standing, result),
        details={
            **result.details,
            "check": _check_details(standing),
            "stopped_because": standing.outcome or limit,
            "suggested_more_runs": 0 if standing.outcome else more_runs,
            "confirmed_directly": standing.tests.acting,
        },
        figures=result.figures + exhibits.figures(standing),
        tables=result.tables + exhibits.tables(standing),
        methods_text=f"{result.methods_text} {wording.methods_text(standing)}".strip(),
        references=result.references + (wording.REFERENCES if standing.check else []),
    )


def _described(standing: Standing) -> Result:
    """The surrogate's account of exactly the inputs that the study kept."""
    sample, fit, kept = standing.sample, standing.fit, standing.kept
    if fit is None:
        reason = sample.obstacle if len(sample.y) else "no run gave a value"
        return nothing_selected(
            METHOD, sample.response, sample.all_inputs, reason or "too few runs"
        )
    if {*fit.selected} != {*kept}:
        closed = replace(standing.options, false_alarm_rate=_NO_NEWCOMERS)
        fit = select(sample, closed, standing.seed, known=kept)
        while extra := [name for name in fit.selected if name not in kept]:
            left_out = sample.left_out | dict.fromkeys(extra, _UNCONFIRMED)
            sample = replace(sample, X=sample.X.drop(columns=extra), left_out=left_out)
            if sample.obstacle:
                return nothing_selected(METHOD, sample.response, sample.all_inputs, _UNCONFIRMED)
            fit = select(sample, closed, standing.seed, known=kept)
    return describe(fit, standing.options, standing.seed, standing.ledger.space.draw)


def _check_details(standing: Standing) -> dict[str, Any]:
    """Shares are of the response's variance. What was not measured is None."""
    check, readings = standing.check, standing.readings
    has_noise_share = len(readings.repeat_changes) and readings.variance
    return {
        "verdict": standing.verdict,
        "tolerance": standing.options.tolerance,
        "confidence": CONFIDENCE,
        "discarded": len(standing.discarded),
        "pairs": standing.pairs_done,
        "looks": len(readings.looks),
        "estimate": check and check.share.estimate,
        "lower_bound": check and check.share.low,
        "upper_bound": check and check.share.high,
        "largest_change": check and check.largest_change,
        "exceedance": check and check.exceedance,
        "repeats": len(readings.repeat_changes),
        "noise_share": readings.noise / readings.variance if has_noise_share else None,
    }
