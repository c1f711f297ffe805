"""The answer of a simulator study: the model's description, and the check on the simulator."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vitalfew.core.batches import Batch
from vitalfew.gp.analyse import METHOD, describe
from vitalfew.gp.sampling import exhibits, wording
from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.bounds import CONFIDENCE
from vitalfew.gp.sampling.check import check_by_pairs, looks_at
from vitalfew.gp.sampling.groups import measured_groups
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.response import Response, responses_of
from vitalfew.gp.sampling.runs import Runs
from vitalfew.inputs.space import Space
from vitalfew.result import Result, nothing_selected
from vitalfew.simulators.options import MOST_RUNS

_MOST_GROWTH = 4  # advice goes no further than this many times the runs so far


def analyse_study(
    history: list[Batch], space: Space, options: AdaptiveOptions, budget: int, seed: int
) -> list[Result]:
    """A result per response, once `propose` has returned None for the same arguments."""
    runs = Runs(history, space)
    limit: wording.Limit | None = None
    if runs.spent >= budget:
        limit = "budget spent"
    elif runs.rounds_used(budget) >= options.max_rounds:
        limit = "round limit reached"

    responses = responses_of(runs)
    each = options.for_one_of(len(responses))

    def analyse(response: Response, required: Sequence[str] = ()) -> Result:
        return _result(Assessment(response, each, seed, required, final=True), limit)

    results = list(map(analyse, responses))
    for number, names in _held_but_unselected(runs, results).items():
        results[number] = analyse(responses[number], [*results[number].selected, *names])
    if len(results) > 1:
        joint = _joint_upper_bound(responses, results)
        for result in results:
            result.details["check"]["joint_upper_bound"] = joint
    return results


def _held_but_unselected(runs: Runs, results: list[Result]) -> dict[int, list[str]]:
    """Inputs that were selected for all responses together, by the one that each affects most."""
    shared = [step for step in runs.steps if step.kind == "check" and not step.responses]
    selected = {name for result in results for name in result.selected}
    totals = np.nan_to_num([result.selection["total"] for result in results])
    inputs, found = results[0].selection["input"].tolist(), dict[int, list[str]]()
    for name in shared[-1].held if shared else []:
        if name not in selected:
            found.setdefault(int(totals[:, inputs.index(name)].argmax()), []).append(name)
    return found


def _joint_upper_bound(responses: list[Response], results: list[Result]) -> float | None:
    """On the largest share that the inputs selected for no response have in any response.

    The largest of the bounds is wrong only if that of the worst response is, so it needs no
    allowance for their number.
    """
    selected = list(dict.fromkeys(name for result in results for name in result.selected))
    bounds = []
    for response, result in zip(responses, results, strict=True):
        own, shared = result.details["check"], None
        if own["source"] == "predictions":
            shared = check_by_pairs(response, selected, looks_at(response))
        if response.variance:
            bounds.append(shared.share.high if shared else own["upper_bound"])
    return max(bounds, default=None) if responses[0].runs.others(selected) else 0.0


def _result(assessment: Assessment, limit: wording.Limit | None) -> Result:
    response, proved = assessment.response, assessment.hunts.proved
    groups, more_runs = measured_groups(response), _more_runs(assessment) if limit else 0
    if assessment.selection:
        result = describe(assessment.shares, assessment.options)
        result.explained = assessment.explained
    else:
        sample = response.sample(response.rows)
        reason = (sample.obstacle or "too few runs") if len(sample.y) else "no run gave a value"
        result = nothing_selected(METHOD, sample.response, sample.all_inputs, reason)
    result.selection.loc[result.selection["input"].isin(proved), "note"] = wording.PROVED
    details = {
        "check": _check_details(assessment),
        "stopped_because": assessment.outcome or limit or "check passed",
        "suggested_more_runs": more_runs,
        "confirmed_directly": proved,
        "precision": assessment.reach if assessment.selection else None,
        "group_checks": groups.to_dict("records"),
    }
    return replace(
        result,
        trust=wording.trust(assessment),
        next_step=wording.next_step(assessment, limit, more_runs),
        findings=wording.findings(assessment, result, groups),
        details=result.details | details,
        figures=result.figures + exhibits.figures(assessment),
        tables=result.tables + exhibits.tables(assessment, groups),
        methods_text=f"{result.methods_text} {wording.methods_text(assessment.runs)}".strip(),
        references=result.references + wording.references(assessment.runs),
    )


def _more_runs(assessment: Assessment) -> int:
    """Roughly the runs for a pass, or else for the precision, as far as a budget can hold them."""
    if assessment.outcome:
        return 0
    wanted: float
    wanted = spent = assessment.runs.spent
    if assessment.needs_check:
        to_pass = assessment.pairs_to_pass * (3 if assessment.is_noisy else 1)
        wanted = spent if math.isinf(to_pass) else to_pass
    elif assessment.selection:  # an interval narrows as the root of the number of runs
        wanted = spent * ((assessment.reach / assessment.options.precision) ** 2 - 1)
    wanted = np.clip(wanted, max(spent / 4, 30), max((_MOST_GROWTH - 1) * spent, 30))
    # Retries and other methods take their part of the same budget.
    return max(min(10 * math.ceil(wanted / 10), MOST_RUNS // 2 - spent), 0)


def _check_details(assessment: Assessment) -> dict[str, Any]:
    """Shares are of the response's variance. What was not measured is None."""
    response, check = assessment.response, assessment.check
    noise, largest = response.noise_share, assessment.largest_change
    return {
        "verdict": assessment.verdict,
        "tolerance": assessment.options.tolerance,
        "confidence": CONFIDENCE,
        "discarded": len(assessment.discarded),
        "source": check.source,
        "pairs": len(check.rows) * (check.source == "pairs"),
        "looks": len(assessment.looks),
        "estimate": float(check.share.estimate),
        "lower_bound": float(check.share.low),
        "upper_bound": float(check.share.high),
        "largest_change": largest and largest.size,
        "exceedance": largest and largest.exceedance,
        "repeats": len(response.repeats),
        "is_noisy": bool(response.largest_noise) if len(response.repeats) else None,
        "noise_share": noise and float(noise.estimate),
        "noise_share_high": noise and float(noise.high),
    }
