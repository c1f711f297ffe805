"""The answer in sentences, the same on the page and in the terminal."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from vitalfew.plots.labels import shorten
from vitalfew.result import Result

LEFT_OUT = "left out:"  # how the note on an input that was never analysed starts


def by_response(results: list[Result]) -> dict[str, list[Result]]:
    grouped: dict[str, list[Result]] = {}
    for result in results:
        grouped.setdefault(result.response, []).append(result)
    return grouped


def has_ranking(result: Result) -> bool:
    """False where the method had nothing to analyse, or could not run."""
    return bool(result.selection["rank"].notna().any())


def finding(result: Result) -> str:
    """Which inputs matter."""
    selected, response = result.selected, result.response
    count = sum(not note.startswith(LEFT_OUT) for note in result.selection["note"].tolist())
    analysed = " analysed" if count < len(result.selection) else ""
    if not selected:
        if has_ranking(result) and count > 1:
            return f"None of the {count:,} inputs{analysed} was found to matter for {response}."
        return f"No input was selected for {response}."
    if count == 1:
        subject = f"The only input{analysed}"
    elif len(selected) == count:
        subject = f"{'Both' if count == 2 else f'All {count:,}'} inputs{analysed}"
    else:
        subject = f"{len(selected):,} of the {count:,} inputs{analysed}"
    verb = "matters" if len(selected) == 1 else "matter"
    return f"{subject} {verb} for {response}: {in_words(selected)}."


def explanation(result: Result) -> str:
    """How much the selected inputs explain."""
    share, count = result.explained, len(result.selected)
    if not count or share is None or not math.isfinite(share):
        return ""
    subject = "It explains" if count == 1 else "Together they explain"
    meaning = f" ({result.explained_meaning})" if result.explained_meaning else ""
    return f"{subject} {_share_in_words(share)} of the variance{meaning}."


def comparison(results: list[Result]) -> str:
    """Where the methods that could analyse one response agree and disagree."""
    chosen = {result.method: result.selected for result in results if has_ranking(result)}
    if len(chosen) < 2:
        return ""
    choosers: dict[str, list[str]] = {}
    for method, names in chosen.items():
        for name in names:
            choosers.setdefault(name, []).append(method)
    shared: dict[tuple[str, ...], list[str]] = {}
    for name, methods in choosers.items():
        shared.setdefault(tuple(methods), []).append(name)
    agreed = shared.pop(tuple(chosen), [])
    everyone = "Both methods" if len(chosen) == 2 else f"All {len(chosen)} methods"
    if not shared:
        return f"{everyone} select {'the same inputs' if agreed else 'nothing'}."
    sentences = [
        f"{everyone} select {in_words(agreed)}."
        if agreed
        else "No input is selected by every method."
    ]
    for group, names in shared.items():
        verb = "selects" if len(group) == 1 else "select"
        sentences.append(f"Only {in_words(group)} {verb} {in_words(names)}.")
    return " ".join(sentences)


def in_words(names: Sequence[str], room: int = 120) -> str:
    """Such as `a, b and c`, or `a, b and 7 more` beyond about `room` characters."""
    shown = [shorten(name, 100) for name in names]
    fitting = max(bisect(list(accumulate(len(name) + 2 for name in shown)), room), 1)
    if len(shown) > fitting + 1:
        shown[fitting:] = [f"{len(shown) - fitting:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _share_in_words(share: float) -> str:
    """Never rounded to all or nothing."""
    if share <= 0:
        return "none"
    if share < 0.01:
        return "under 1%"
    if share > 0.999:
        return "over 99.9%"
    return f"{share:.1%}" if share > 0.95 else f"{share:.0%}"
