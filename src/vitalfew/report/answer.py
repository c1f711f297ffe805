"""The answer for one response in sentences, the same on the page and in the terminal."""

import math

from vitalfew.core.shares import MINOR_SHARE, percent
from vitalfew.report.names import Names, in_words
from vitalfew.report.ranking import has_ranking, in_rank_order, is_minor, selected_share
from vitalfew.result import Result

HEADLINE_ROOM = 420  # characters for the names, enough for 15 chemical reactions


def headline(result: Result, names: Names, room: int = HEADLINE_ROOM) -> str:
    """Which inputs matter."""
    if not has_ranking(result):
        return f"No input was selected for {result.response}."
    rows = in_rank_order(result)
    picked = rows[rows["selected"]]
    major = picked.loc[~is_minor(picked), "input"].tolist()
    left_out = len(result.selection) - len(rows)
    return which_matter(result.selected, major, (len(rows), left_out), result.response, names, room)


def which_matter(
    selected: list[str],
    major: list[str],
    counts: tuple[int, int],
    responses: str,
    names: Names,
    room: int = HEADLINE_ROOM,
) -> str:
    """Name the `major` inputs and count the rest. `counts` are those analysed and left out."""
    count, analysed = counts[0], " analysed" if counts[1] else ""
    named = major or selected
    if not named:
        if count == 1:
            return f"The only input{analysed} was not found to matter for {responses}."
        return f"None of the {count:,} inputs{analysed} was found to matter for {responses}."
    if count == 1:
        subject = f"The only input{analysed}"
    elif len(named) == count:
        subject = f"{'Both' if count == 2 else f'All {count:,}'} inputs{analysed}"
    else:
        subject = f"{len(named):,} of the {count:,} inputs{analysed}"
    text = f"{subject} {_matter(len(named))} for {responses}: {names.listed(named, room)}."
    if minor := len(selected) - len(named):
        each = " each" if minor > 1 else ""
        text += f" {minor:,} more {_matter(minor)} a little, under {MINOR_SHARE:.0%}{each}."
    return text


def explanation(result: Result) -> str:
    """How much the selected inputs explain."""
    share, count = selected_share(result), len(result.selected)
    if not count or share is None or not math.isfinite(share):
        return ""
    subject = "It explains" if count == 1 else "Together they explain"
    if 0 < is_minor(result.selection[result.selection["selected"]]).sum() < count:
        subject = f"Together all {count:,} explain"  # the headline has just split them in two
    is_measured_fit = result.explained_meaning and "selected_share" not in result.details
    meaning = f" ({result.explained_meaning})" if is_measured_fit else ""
    return f"{subject} {percent(share)} of the variance{meaning}."


def answer(result: Result, names: Names, room: int = HEADLINE_ROOM) -> str:
    return f"{headline(result, names, room)} {explanation(result)}".strip()


def by_group(result: Result) -> str:
    if result.groups is None or result.groups.empty:
        return ""
    groups = result.groups.sort_values("total", ascending=False, kind="stable")
    parts = [f"{name} {percent(total)}" for name, total in groups[["group", "total"]].to_numpy()]
    return f"Total effect by group: {in_words(parts)}."


def _matter(count: int) -> str:
    return "matters" if count == 1 else "matter"
