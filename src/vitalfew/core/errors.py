"""The error that users can mend themselves."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Its message names the cause and the remedy, and is shown without a traceback."""

    label = "Error"


class WaitingForUser(UserError):
    """No mistake: the study cannot go on until the user has made some runs."""

    label = "Your turn"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names nearest to a misspelt one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.5)
    if nearest:
        return f"Did you mean {' or '.join(repr(by_folded[match]) for match in nearest)}?"
    return f"Known names: {listing(by_folded.values())}."


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names joined for a sentence, cut short when there are many."""
    names = list(names)
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
