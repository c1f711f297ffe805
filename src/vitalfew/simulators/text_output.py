"""Reading a response from a program's text."""

import re

from vitalfew.simulators.options import TextOutput

# Fortran writes D or Q for E, and drops the letter from a three-digit exponent: 1.5-103.
_NUMBER = re.compile(r" *([+-]?(?:\d+\.?\d*|\.\d+))(?:[EeDdQq]([+-]?\d+)|([+-]\d{3}))?")
# The whole word: a number with anything stuck to it, such as 1,5 or 1.5x3, must not be half read.
_NEXT_WORD = r"[\s:=]*(\S+?)[,;]?(?!\S)"


def pattern_of(output: TextOutput) -> re.Pattern[str]:
    if output.after is None:
        return re.compile(output.pattern or "", re.MULTILINE)
    # `Q` must not be found inside `Q2` or `FREQ`.
    start = r"(?<!\w)" if output.after[:1].isalnum() else ""
    end = r"(?!\w)" if output.after[-1:].isalnum() else ""
    return re.compile(start + re.escape(output.after) + end + _NEXT_WORD)


def read_number(text: str, output: TextOutput) -> float:
    """Raises ValueError with the cause."""
    matches = list(pattern_of(output).finditer(text))
    if not matches:
        raise ValueError(f"found no {output.after or output.pattern!r}")
    start, end = matches[-1].span(1)
    # Read from the text, not the group: ([\d.]+) stops short of an exponent that belongs to it.
    number = _NUMBER.match(text, start) if start >= 0 else None
    if not number or text[number.end() : end].strip():
        raise ValueError(f"{matches[-1][1]!r} is not a number")
    return float(f"{number[1]}e{number[2] or number[3] or 0}")
