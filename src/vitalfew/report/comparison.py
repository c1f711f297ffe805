"""Several methods on one response: where they agree, and which to rely on."""

from vitalfew.core.shares import percent, percent_up
from vitalfew.report.names import Names, in_words
from vitalfew.report.ranking import has_ranking, has_shares
from vitalfew.result import Result

_ROOM = 70  # characters for a list of inputs; the table beside it has them all


def by_response(results: list[Result]) -> dict[str, list[Result]]:
    """Each response's results, first the one that gives the answer."""
    grouped: dict[str, list[Result]] = {}
    for result in results:
        grouped.setdefault(result.response, []).append(result)
    return {name: sorted(group, key=_merits, reverse=True) for name, group in grouped.items()}


def main_results(results: list[Result]) -> list[Result]:
    return [group[0] for group in by_response(results).values()]


def agreement(results: list[Result], names: Names) -> str:
    """Where the methods that could analyse one response agree and disagree."""
    chosen = {result.method: result.selected for result in results if has_ranking(result)}
    if len(chosen) < 2:
        return ""
    choosers: dict[str, list[str]] = {}
    for method, inputs in chosen.items():
        for name in inputs:
            choosers.setdefault(name, []).append(method)
    shared: dict[tuple[str, ...], list[str]] = {}
    for name, methods in choosers.items():
        shared.setdefault(tuple(methods), []).append(name)
    agreed = shared.pop(tuple(chosen), [])
    everyone = "Both methods" if len(chosen) == 2 else f"All {len(chosen)} methods"
    if not shared:
        return f"{everyone} select {'the same inputs' if agreed else 'nothing'}."
    sentences = [
        f"{everyone} select {names.listed(agreed, _ROOM)}."
        if agreed
        else "No input is selected by every method."
    ]
    for group, inputs in shared.items():
        verb = "selects" if len(group) == 1 else "select"
        sentences.append(f"Only {in_words(group)} {verb} {names.listed(inputs, _ROOM)}.")
    return " ".join(sentences)


def reliance(results: list[Result]) -> str:
    """Which method to rely on and why, from what each offers. `results` has the main one first."""
    main, *others = [result for result in results if has_ranking(result)] or results[:1]
    if not others:
        return ""
    if not limits_false_picks(main):
        return "No method here limits false picks, so rely on the inputs that they all select."
    unlimited = [other.method for other in others if not limits_false_picks(other)]
    unlike = f", unlike {in_words(unlimited)}," if unlimited else ""
    return (
        f"Rely on {main.method}, which{unlike} holds the chance of any false pick to "
        f"{100 * main.details['false_alarm_rate']:.3g}%."
    )


def comparison(results: list[Result], names: Names) -> str:
    sentences = [agreement(results, names), reliance(results), _at_stake(results, names)]
    return " ".join(filter(None, sentences))


def fits(results: list[Result]) -> str:
    """The methods' fits, side by side only if they were measured in the same way."""
    measured = [result for result in results if result.explained is not None]
    if len(measured) < 2:
        return ""
    if len({result.explained_meaning for result in measured}) > 1:
        return "The methods measure their fit in different ways, so those figures do not compare."
    shares = [f"{percent(result.explained or 0)} by {result.method}" for result in measured]
    meaning = f" ({measured[0].explained_meaning})" if measured[0].explained_meaning else ""
    return f"The share of the variance that is explained{meaning} is {in_words(shares)}."


def _at_stake(results: list[Result], names: Names) -> str:
    """The most that the other methods' further picks could matter, on the main one's measure."""
    main, *others = results
    further = {name for other in others for name in other.selected} - set(main.selected)
    bounds = main.selection.set_index("input")["total_high"].reindex(sorted(further))
    if bounds.empty or bounds.hasnans:
        return ""
    subject = names(str(bounds.index[0])) if len(bounds) == 1 else "each of the further picks"
    return f"By its estimate, {subject} adds at most {percent_up(bounds.max())} of the variance."


def limits_false_picks(result: Result) -> bool:
    return "false_alarm_rate" in result.details


def _merits(result: Result) -> tuple[bool, bool, bool]:
    return has_ranking(result), limits_false_picks(result), has_shares(result)
