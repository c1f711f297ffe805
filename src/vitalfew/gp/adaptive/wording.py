"""The study and its check in plain words."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from typing import Literal

from vitalfew.core.errors import listing
from vitalfew.gp.adaptive.check import CONFIDENCE, LEAST_PAIRS, Check
from vitalfew.gp.adaptive.costs import repeats_per_pair
from vitalfew.gp.adaptive.ledger import Kind
from vitalfew.gp.adaptive.progress import Progress
from vitalfew.gp.adaptive.standing import FAIR_FIT, Standing
from vitalfew.result import Result

Limit = Literal["budget spent", "round limit reached"]

REFERENCES = [
    "Jansen (1999). Analysis of variance designs for model output. Computer Physics "
    "Communications 117, 35-43.",
    "Donner and Zou (2012). Closed-form confidence intervals for functions of the normal mean and "
    "standard deviation. Statistical Methods in Medical Research 21, 347-359.",
]
_SURE = ("check passed", "nothing discarded")
_PURPOSES: dict[Kind, str] = {
    "check": "check of the discarded inputs",
    "hunt": "hunt for missed inputs",
    "probe": "search for further inputs",
    "unsure": "runs where the surrogate is unsure",
    "challenge": "direct tests of doubtful inputs",
    "trial": "direct tests of doubtful inputs",
    "random": "random design",
    "given": "earlier runs",
    "repeat": "repeats that measure the noise",
    "anchor": "repeats that measure the noise",
}


def purpose(kinds: Iterable[Kind]) -> str:
    """A batch is named after its main kind of step."""
    return _PURPOSES[min(kinds, key=list(_PURPOSES).index)]


def trust(standing: Standing, surrogate: Result) -> str:
    if standing.check is None:
        return f"{_why_not_run(standing)} {surrogate.trust}".strip()
    sentences = [_verdict(standing, standing.check), *_small_print(standing, standing.check)]
    if _is_only_rough(standing, surrogate):
        sentences.append(_rough_indices(surrogate))
    elif standing.verdict != "failed":
        sentences.append(surrogate.trust)
    return " ".join(sentences)


def warnings(standing: Standing, surrogate: Result) -> list[str]:
    if standing.verdict == "failed":
        missed = "The check on the simulator failed: inputs that matter are still missing."
        return [missed, *surrogate.warnings]
    witness = Progress(standing).witness
    change = 0 if witness is None else abs(standing.readings.changes[witness])
    if change > 2 * (standing.check.largest_change if standing.check else 0):
        seen = (
            f"One redraw of the discarded inputs moved {standing.response} by {change:.2g}, and "
            "the cause was not found: some of them act, if only in a small part of the space."
        )
        return [seen, *surrogate.warnings]
    if standing.outcome not in _SURE:
        return surrogate.warnings
    # The simulator has answered the surrogate's doubts about missing inputs.
    found = [warning for warning in surrogate.warnings if " missing" not in warning]
    return [*found, _rough_indices(surrogate)] if _is_only_rough(standing, surrogate) else found


def next_step(standing: Standing, limit: Limit, more_runs: int) -> str:
    match standing.outcome:
        case "check passed":
            return "Fix the discarded inputs at their nominal values, and study the selected ones."
        case "nothing discarded":
            return "Keep every input: each one matters."
        case "constant response":
            return "Check that the simulator reads its inputs, or widen their ranges."
        case "no run succeeded":
            return "Read the logs of the failed runs, and mend the simulator or the inputs' ranges."
    total = standing.ledger.spent + more_runs
    if limit == "budget spent":
        advice = f"The budget ended before the answer was sure. Allow about {more_runs} more runs"
        advice += f" (a budget of {total})"
    else:
        advice = "The limit on rounds was reached before the answer was sure. Raise max_rounds, "
        advice += f"allow about {more_runs} more runs (a budget of at least {total})"
    advice += ", and run the study again: no finished run is repeated."
    if repeats_per_pair(standing) > 0.5:
        advice += (
            " The simulator's noise makes the check dear: a larger tolerance, or a response "
            "averaged over several seeds, would need far fewer."
        )
    return advice


def methods_text(standing: Standing) -> str:
    ledger, check = standing.ledger, standing.check
    batches = sum(batch.name != "existing" for batch in ledger.history)
    text = f"The simulator was run {ledger.spent} times in {_count(batches, 'batch', 'batches')}"
    text += ", each placed in the light of those before." if ledger.rounds else "."
    if acting := standing.tests.acting:
        text += (
            f" {_count(len(acting), 'input', 'inputs')} changed the response when moved alone, "
            "which selects an input without the surrogate's test."
        )
    if check is None:
        return text
    noise = " less the noise of exact repeats," if standing.readings.noise else ""
    return (
        f"{text} With the selection fixed, {check.pairs} random runs were repeated with the "
        f"discarded inputs redrawn. Half the mean squared change,{noise} over the response's "
        f"variance, estimates their joint total Sobol index (Jansen, 1999): "
        f"{_percent(check.share.estimate)}, with a {CONFIDENCE:.0%} upper bound of "
        f"{_percent(check.share.high, ROUND_CEILING)}. The bound combines chi-square limits "
        "(Donner and Zou, 2012) and allows for repeated looks."
    )


def _verdict(standing: Standing, check: Check) -> str:
    count, share = len(standing.discarded), check.share
    subject = f"the {count} discarded inputs together cause"
    subject = "the discarded input causes" if count == 1 else subject
    low, high = _percent(share.low, ROUND_FLOOR), _percent(share.high, ROUND_CEILING)
    tolerance = f"the tolerance is {100 * standing.options.tolerance:g}%"
    terms = f"({CONFIDENCE:.0%} confidence; {tolerance})"
    if standing.verdict == "passed":
        return (
            f"The check on the simulator passed: {subject} at most {high} of the variance {terms}."
        )
    if standing.verdict == "failed":
        return (
            f"The check on the simulator failed: {subject} {low} to {high} of the variance {terms}."
        )
    opening, about = "The check on the simulator is inconclusive", _percent(share.estimate)
    if check.pairs < LEAST_PAIRS:
        return (
            f"{opening}: it needs {LEAST_PAIRS} pairs of runs and has {check.pairs}, by which "
            f"{subject} about {about} of the variance."
        )
    return f"{opening}: {subject} about {about} of the variance, and at most {high} {terms}."


def _small_print(standing: Standing, check: Check) -> list[str]:
    readings, redraws = standing.readings, _count(check.pairs, "redraw", "redraws")
    moved = f"never moved by more than {_rounded(check.largest_change, ROUND_CEILING)}"
    sentences = [
        "That assumes that their effect is not confined to a small part of the input space.",
        f"With no such assumption: in {redraws} of the discarded inputs, {standing.response} "
        f"{moved if check.largest_change else 'never changed'}, so at most "
        f"{_percent(check.exceedance, ROUND_CEILING)} of redraws would "
        f"{'move it further' if check.largest_change else 'change it'}.",
    ]
    if readings.noise:
        share = _percent(min(readings.noise / readings.variance, 1))
        sentences.append(
            f"The simulator's own noise, about {share} of the variance, is part of those moves "
            "but is not blamed on the inputs."
        )
    if readings.success_rate("random", "probe", "check") < 1:
        sentences.append("This concerns runs that succeed: a discarded input may cause failures.")
    return sentences


def _why_not_run(standing: Standing) -> str:
    readings, opening = standing.readings, "The check on the simulator was not run"
    if standing.outcome == "constant response":
        runs = len(readings.random_rows)
        return (
            f"{opening}, as all {runs} random runs gave the same value. At most "
            f"{_percent(1 - (1 - CONFIDENCE) ** (1 / runs), ROUND_CEILING)} of runs would give "
            f"another ({CONFIDENCE:.0%} confidence)."
        )
    if standing.lacks_random_runs:
        return f"{opening}, as too few random runs gave differing values."
    if not standing.discarded:
        return f"{opening}, as no input was discarded."
    if not readings.looks:
        return f"{opening}, so the selection rests on the runs that made it."
    step, check = readings.looks[-1]
    if {*step.held} < {*standing.kept} and check.pairs >= LEAST_PAIRS:
        added = listing(name for name in standing.kept if name not in step.held)
        return (
            f"{opening} on this selection, which gained {added} after the last check. Before that, "
            f"the discarded inputs caused at most {_percent(check.share.high, ROUND_CEILING)} of "
            f"the variance ({CONFIDENCE:.0%} confidence)."
        )
    return f"{opening} on this selection, which changed after the last check."


def _is_only_rough(standing: Standing, surrogate: Result) -> bool:
    is_sure = standing.outcome in _SURE
    return is_sure and surrogate.explained is not None and surrogate.explained < 1 - FAIR_FIT


def _rough_indices(surrogate: Result) -> str:
    return (
        f"The surrogate predicts only {_percent(max(surrogate.explained or 0, 0), ROUND_FLOOR)} of "
        "the response's variance, so the selected inputs' indices and ranks are rough."
    )


def _count(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _percent(share: float, rounding: str = ROUND_HALF_EVEN) -> str:
    """A bound is rounded outwards, and an upper one is never shown as nothing."""
    if share < 1e-4:
        return "0.01%" if rounding == ROUND_CEILING else "0%"
    return f"{_rounded(100 * share, rounding)}%"


def _rounded(value: float, rounding: str) -> str:
    return f"{float(Context(prec=2, rounding=rounding).create_decimal(f'{value:.12g}')):g}"
