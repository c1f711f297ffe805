"""The study and its check in plain words."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_CEILING, Context
from typing import Literal

import numpy as np
import pandas as pd

from vitalfew.core.errors import listing
from vitalfew.core.shares import percent, percent_up
from vitalfew.gp.sampling.anomalies import Anomalies
from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.bounds import CONFIDENCE, exceedance
from vitalfew.gp.sampling.check import USELESS_BOUND, moves_of_discarded
from vitalfew.gp.sampling.runs import Kind, Runs
from vitalfew.result import Finding, Result

Limit = Literal["budget spent", "round limit reached"]

PROVED = "moving it alone changed the response"
_PURPOSES: dict[Kind, str] = {
    "check": "check of the discarded inputs",
    "hunt": "hunt for missed inputs",
    "corner": "discarded inputs at their extremes",
    "probe": "follow-up of odd runs",
    "unsure": "runs where the emulator is unsure",
    "group": "check of groups",
    "random": "random design",
    "given": "earlier runs",
    "repeat": "repeats that measure the noise",
    "anchor": "repeats that look for noise",
}
_REFERENCES = [
    "Jansen (1999). Analysis of variance designs for model output. Computer Physics "
    "Communications 117, 35-43.",
    "Donner and Zou (2012). Closed-form confidence intervals for functions of the normal mean and "
    "standard deviation. Statistical Methods in Medical Research 21, 347-359.",
]
_FAR_BEYOND = 25  # times the mean square of random pairs
_MOSTLY_NOISE = 0.5  # of the tolerance: with more noise, the pairs that a pass takes are hundreds


def purpose(kinds: Iterable[Kind]) -> str:
    """A batch is named after its main kind of step."""
    return _PURPOSES[min(kinds, key=list(_PURPOSES).index)]


def trust(assessment: Assessment) -> str:
    """Two sentences: the bound, and the fit."""
    response = assessment.response
    if assessment.selection is None:
        if response.variance or not (count := len(response.random_rows)):
            return "Too few runs gave a value to say anything."
        return (
            f"All {len(response.rows)} runs gave the same value. At most "
            f"{percent_up(exceedance(count, 1 - CONFIDENCE))} of random runs would give another "
            f"({CONFIDENCE:.0%} confidence)."
        )
    fit = f"The emulator predicts {percent(assessment.explained)} of the variance of new runs"
    if noise := response.noise_share if assessment.is_noisy else None:
        fit += f", and about {percent(noise.estimate)} is the simulator's own noise"
    elif assessment.is_noisy:
        fit += ", and some of the rest is the simulator's own noise"
    return f"{_bound(assessment)} {fit}."


def _bound(assessment: Assessment) -> str:
    check, count = assessment.check, len(assessment.discarded)
    if not count:
        return "No input that can vary on its own was discarded."
    if check.source == "none":
        return "Too few random runs gave a value to bound what the discarded inputs cause."
    how = (
        f"Measured by {len(check.rows)} pairs of runs"
        if check.source == "pairs"
        else f"By the errors of prediction in {len(check.rows)} runs"
    )
    cause = f"the {count:,} discarded inputs together cause"
    cause = "the discarded input causes" if count == 1 else cause
    best = f"; the estimate is {percent(check.share.estimate)}" if check.source == "pairs" else ""
    return (
        f"{how}, {cause} at most {percent_up(check.share.high)} of the variance "
        f"({CONFIDENCE:.0%} confidence{best})."
    )


def next_step(assessment: Assessment, limit: Limit | None, more_runs: int) -> str:
    fix = "fix the discarded inputs as in reduced_inputs.csv, and study the selected ones"
    match assessment.outcome:
        case "nothing discarded":
            return "Keep every input: each one matters."
        case "constant response":
            return "Check that the simulator reads its inputs, or widen their ranges."
        case "no run succeeded":
            return "Read the logs of the failed runs, and mend the simulator or the inputs' ranges."
    # With the runs of other methods and retries, the study's budget is more than this method's.
    more = f"raise the budget by about {more_runs:,} and run again (no finished run is repeated)"
    if limit == "round limit reached":
        more = "raise max_rounds and run again (no finished run is repeated)"
    elif not more_runs:
        more = "raise the tolerance or the precision, or narrow the study to the leading inputs"
    if assessment.selection is None:
        return f"To learn more, {more}."
    if any(_unexplained_runs(assessment)):
        return f"Fix no input yet: to find the cause of the odd runs, {more}."
    if not assessment.discarded:
        return f"Keep every input. For sharper indices, {more}."
    if assessment.verdict == "passed" or not limit:
        sharper = "" if assessment.is_precise or not limit else f" For sharper indices, {more}."
        return f"{fix.capitalize()}.{sharper}"
    noise, tolerance = assessment.response.noise_share, assessment.options.tolerance
    if noise and noise.estimate > _MOSTLY_NOISE * tolerance:
        more = f"average the response over several seeds, or {more}"
    bound = percent_up(assessment.check.share.high)
    if not assessment.selected:
        return f"No input stands out yet. To look further, {more}."
    if assessment.check.share.high > USELESS_BOUND:
        return f"Fix no input yet: the runs are too few to show that it is safe. To go on, {more}."
    return f"If leaving out up to {bound} is acceptable, {fix}. For a tighter bound, {more}."


def findings(assessment: Assessment, result: Result, groups: pd.DataFrame) -> list[Finding]:
    """The model's own, and those of the study."""
    if assessment.selection is None:
        return result.findings
    # The check has measured what a poor fit only suggests.
    own = [found for found in result.findings if found.code != "poor_fit"]
    return [
        *_unexplained_runs(assessment),
        *_of_fit(assessment),
        *_of_groups(result, groups),
        *(Finding(code, text, is_warning=False) for code, text in _small_print(assessment)),
        *own,
    ]


def _unexplained_runs(assessment: Assessment) -> Iterator[Finding]:
    response, runs, check = assessment.response, assessment.runs, assessment.check
    moves = moves_of_discarded(response, assessment.selected)
    squares, tolerated = response.squares, assessment.options.tolerance * response.variance
    usual = np.median(squares[check.rows]) * 2 if check.source == "pairs" else np.inf
    bar = max(_FAR_BEYOND * usual, tolerated, assessment.hunts.least_square)
    if assessment.verdict != "passed" and len(odd := moves[squares[moves] > bar]):
        row = odd[squares[odd].argmax()]
        change = np.abs(response.y[row] - response.y[runs.bases[row]]).max()
        yield Finding(
            "rare_effect",
            f"In {_run(runs, row)}, discarded inputs alone moved {response.name} by {change:.2g}, "
            "far more than elsewhere. Some of them act strongly in a small part of their ranges.",
        )
    elif assessment.verdict == "passed" and (odd := _far_off(assessment)):
        yield Finding(
            "odd_run",
            f"The selected inputs do not account for the value of {_run(runs, odd[0])}, and no "
            "runs were left to follow it up. A discarded input may act there.",
        )


def _far_off(assessment: Assessment) -> list[int]:
    """Odd runs that are missed by more than the response's standard deviation."""
    odd = Anomalies(assessment).odd_runs
    return odd[assessment.errors[odd] > assessment.response.variance].tolist()


def _of_fit(assessment: Assessment) -> Iterator[Finding]:
    noise = assessment.response.noise_share
    missed = 1 - assessment.explained - (noise.high if noise else 0)
    if assessment.selected and missed > 0.4:
        yield Finding(
            "poor_fit",
            f"The emulator predicts only {percent(assessment.explained)} of the variance, so the "
            "indices and ranks are rough.",
        )


def _of_groups(result: Result, measured: pd.DataFrame) -> Iterator[Finding]:
    if result.groups is None or measured.empty:
        return
    both = measured.merge(result.groups, on="group", suffixes=("", "_model"))
    apart = both.query("total_low > total_high_model or total_high < total_low_model")
    if names := apart["group"].tolist():
        yield Finding(
            "group_check",
            f"Pairs of runs contradict the emulator's total index of {listing(names)}. Rely on "
            "the table of the groups that were checked.",
        )


def _small_print(assessment: Assessment) -> Iterator[tuple[str, str]]:
    response, options, largest = assessment.response, assessment.options, assessment.largest_change
    if assessment.verdict != "not run":
        state = {"passed": "under", "failed": "over", "inconclusive": "not surely under"}
        yield (
            "verdict",
            f"The discarded inputs' share is {state[assessment.verdict]} the tolerance of "
            f"{100 * options.tolerance:g}%. The bound assumes that no far larger effect hides in "
            "a part of the inputs' ranges that no run met.",
        )
    if largest and largest.exceedance < 1:
        size = float(Context(2, ROUND_CEILING).create_decimal(f"{largest.size:.12g}"))
        moved = f"never moved by more than {size:g}" if size else "never changed"
        yield (
            "largest_change",
            f"With no such assumption: in {largest.pairs} moves of the discarded inputs, "
            f"{response.name} {moved}, so at most {percent_up(largest.exceedance)} of random "
            f"redraws would {'move it further' if size else 'change it'}.",
        )
    if (noise := response.noise_share) and response.largest_noise:
        yield (
            "noise",
            f"By {len(response.pairs('repeat'))} repeated runs, noise is {percent(noise.low)} to "
            f"{percent_up(noise.high)} of the variance. It is not blamed on the inputs.",
        )
    elif response.largest_noise:
        yield "noise", "Repeated runs differed, by too little or too late to measure the noise."
    elif count := len(response.repeats):
        yield "noise", f"{count} runs were made again, and none gave another value."
    if len(response.rows) < len(assessment.runs):
        yield (
            "failures",
            "All this concerns runs that succeed: a discarded input may cause failures.",
        )
    yield (
        "precision",
        f"The total indices are known to within {100 * assessment.reach:.2g} percentage points. "
        f"The chance that any selected input is a false pick is held to "
        f"{100 * options.false_alarm_rate:.3g}%.",
    )


def methods_text(runs: Runs) -> str:
    if not runs.rounds:
        return ""
    text = (
        f"After a first design, the runs were placed in {len(runs.rounds)} further batches, each "
        "in the light of those before."
    )
    if len(runs.rows_of("hunt")):
        text += " An input was also selected if moving it alone changed the response."
    if not references(runs):
        return text
    return (
        f"{text} With the selection held, random runs were repeated with the discarded inputs "
        "redrawn. Half the mean squared change, less any noise in exact repeats, over the "
        "response's variance, estimates their joint total Sobol index (Jansen, 1999). Its "
        f"{CONFIDENCE:.0%} upper bound combines gamma limits on those three terms (after Donner "
        "and Zou, 2012) and allows for repeated checks."
    )


def references(runs: Runs) -> list[str]:
    return _REFERENCES if len(runs.rows_of("check")) else []


def _run(runs: Runs, row: int) -> str:
    """As runs.csv numbers it."""
    batch, _, number = runs.labels[row].rpartition(":")
    return f"run {int(number) + 1} of {batch}"
