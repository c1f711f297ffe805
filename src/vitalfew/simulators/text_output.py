"""Reading a response from a program's text."""

import csv
import math
import re

from vitalfew.simulators.options import TextOutput

# Fortran writes D or Q for E, and drops the letter from a three-digit exponent: 1.5-103.
_NUMBER = re.compile(r" *([+-]?(?:\d+\.?\d*|\.\d+))(?:[EeDdQq]([+-]?\d+)|([+-]\d{3}))?")
# The whole word: a number with anything stuck to it, such as 1,5 or 1.5x3, must not be half read.
_NEXT_WORD = r"[\s:=]*(\S+?)[,;]?(?!\S)"
_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity|\*+)", re.IGNORECASE)
_DELIMITERS = "\t;,"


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
    return _value(number)


def read_column(text: str, column: str | int) -> list[float | None]:
    """By its heading, or its place from 1. A cell that holds no finite number is None.

    The rows are the lines that hold a number, after the last line with that heading. Without a
    heading they are the lines that hold nothing but numbers. Raises ValueError with the cause.
    """
    lines = [line for line in text.splitlines() if line.strip()]
    if isinstance(column, str):
        headings = (
            (number, _cells(line.lstrip("#% ")))
            for number, line in enumerate(lines)
            if column in line
        )
        found = [(number, cells) for number, cells in headings if column in cells]
        if not found:
            raise ValueError(f"found no column {column!r}")
        start, names = found[-1]
        rows = [row for row in map(_numbers, lines[start + 1 :]) if len(row) == len(names)]
        cells = [row[names.index(column)] for row in rows if set(row) != {None}]
    else:
        rows = [row for row in map(_numbers, lines) if None not in row]
        cells = [row[column - 1] for row in rows if len(row) >= column]
    if not cells:
        raise ValueError(f"found no numbers in column {column!r}")
    return [cell if cell is not None and math.isfinite(cell) else None for cell in cells]


def parse_number(text: str) -> float | None:
    """None unless the whole text is a number. Fortran's asterisks for an overflow are NaN."""
    if number := _NUMBER.fullmatch(text.strip()):
        return _value(number)
    return math.nan if _NOT_FINITE.fullmatch(text.strip()) else None


def _value(number: re.Match[str]) -> float:
    return float(f"{number[1]}e{number[2] or number[3] or 0}")


def _numbers(line: str) -> list[float | None]:
    return [parse_number(cell or "nan") for cell in _cells(line)]


def _cells(line: str) -> list[str]:
    delimiter = next((mark for mark in _DELIMITERS if mark in line), " ")
    cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]
