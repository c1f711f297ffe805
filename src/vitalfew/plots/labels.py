"""Users' names and numbers as short, harmless text."""

import math
import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts
LONGEST_NAME = 120  # characters; a longer name loses its middle


class _Wrapper(textwrap.TextWrapper):
    """Also breaks after the marks that join the words of a variable's name."""

    wordsep_re = re.compile(r"(\s+|(?<=[_/-])(?=\w)|(?<=[a-z])(?=[A-Z][a-z]))")


def printable(text: object) -> str:
    """One line, with control characters spelt out so that they cannot act."""
    text = str(text)
    return text if text.isprintable() else "".join(map(_printable_character, text))


def shorten(text: str, most: int) -> str:
    """Cut out the middle, since names tend to differ at their ends."""
    if len(text) <= most:
        return text
    tail = (most - 1) // 2
    return f"{text[: most - 1 - tail]}…{text[len(text) - tail :]}"


def short_names(names: Iterable[object], most: int) -> list[str]:
    """Names cut to `most` characters. Those that would look alike show where they differ."""
    full = [printable(name) for name in names]
    alike = defaultdict(set)
    for name in full:
        alike[shorten(name, most)].add(name)
    shown: dict[str, str] = {}
    for short, group in alike.items():
        shown |= dict.fromkeys(group, short) if len(group) == 1 else _differences(group, most)
    return [shown[name] for name in full]


def wrapped(text: str, columns: int) -> str:
    """Lines of at most `columns` Latin letters, or half as many East Asian ones."""
    text = shorten(printable(text), 2 * LONGEST_NAME)
    has_wide_letters = any(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    columns //= 1 + has_wide_letters
    words_fit = all(len(word) <= columns for word in text.split())
    return (textwrap.TextWrapper if words_fit else _Wrapper)(columns).fill(text)


def wrapped_names(names: Iterable[object], columns: int) -> list[str]:
    return [wrapped(name, columns) for name in short_names(names, LONGEST_NAME)]


def legend_names(names: Iterable[object]) -> list[str]:
    """A space comes first, because Matplotlib hides a label that starts with an underscore."""
    return [name and f" {name}" for name in wrapped_names(names, 70)]


def line_count(texts: Iterable[str]) -> int:
    """The lines of the tallest text."""
    return max((text.count("\n") + 1 for text in texts), default=1)


def number(value: float) -> str:
    """Three significant digits, but all those before the decimal point."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    if value == 0 or 100 <= abs(value) < 1e12:
        return str(round(value))
    return f"{value:#.3g}".removesuffix(".")


def _differences(names: set[str], most: int) -> dict[str, str]:
    """The stretch from just before their first difference to just after their last."""
    context = most // 8
    start = max(_shared_length(names) - context, 0)
    end = max(_shared_length(name[::-1] for name in names) - context, 0)
    return {name: f"…{shorten(name[start : len(name) - end], most - 2)}…" for name in names}


def _shared_length(names: Iterable[str]) -> int:
    return next(at for at, letters in enumerate(zip_longest(*names)) if len(set(letters)) > 1)


def _printable_character(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs") and character not in _JOINERS:
        return character.encode("unicode_escape").decode()
    return character
