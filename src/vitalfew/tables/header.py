"""Telling a header from titles and data, in the first rows of a file."""

import re
import unicodedata
from itertools import pairwise
from statistics import median_high

from vitalfew.core.errors import UserError
from vitalfew.tables.cells import MISSING, MISSING_AMONG_NUMBERS

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells

HEAD_ROWS = 300
_GAPS = {*MISSING, *MISSING_AMONG_NUMBERS, "inf", "-inf"}
_FIGURES = re.compile(r"[-+\N{MINUS SIGN}($€£ ]*[.,]?\d([-+\d.,eEdD'%)$€£]|\s(?=\d{3}|[%$€£]))*")
_MISTYPED = re.compile(r"[-+]?(\d[\dOolI.,]*|[OolI][.,]\d+|\d+[.,]\w+)")
COMMENT = re.compile(r"\s*(##|(#|%|!|//)\s+(?!of\b)(?=\S))")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|min|max|sd|std|count):?", re.I)
_NAMES_OR_DATA = "Row {0} may be column names or data. Say which: --header-row {0}, or 0 for none."


def is_number(cell: str) -> bool:
    """Roughly: enough to tell data from words."""
    return bool(_FIGURES.fullmatch(cell.strip()))


class Shape:
    """What the data rows look like, judged on the later of the first rows."""

    def __init__(self, head: list[list[str]]) -> None:
        counted = [cells for cells in head if any(map(is_number, cells))] or head
        fullest = max(map(_filled, counted[len(counted) // 2 :]))
        wide = [cells for cells in counted if 2 * _filled(cells) > fullest]
        self.rows = wide[len(wide) // 2 :][-10:]
        self.filled = median_high(map(_filled, self.rows))
        self.length = median_high(map(len, self.rows))
        self.numeric = [
            position
            for position in range(self.length)
            if (column := [cell for cell in self.column(position) if not _is_gap(cell)])
            and 2 * sum(map(is_number, column)) > len(column)
        ]

    def column(self, position: int) -> list[str]:
        return [cells[position] for cells in self.rows if position < len(cells)]

    def over_numbers(self, cells: list[str]) -> list[str]:
        return [cell for at in self.numeric if at < len(cells) and (cell := cells[at].strip())]

    def words(self, cells: list[str]) -> list[str]:
        """The words that stand where data rows have numbers."""
        return [
            cell
            for cell in self.over_numbers(cells)
            if not (is_number(cell) or _is_gap(cell) or _MISTYPED.fullmatch(cell))
        ]

    def is_data(self, cells: list[str]) -> bool:
        return bool(self.over_numbers(cells)) and not self.words(cells)

    def is_names(self, cells: list[str]) -> bool:
        """Words above numbers, across most of the table's width."""
        return bool(self.words(cells)) and 2 * (_filled(cells) + (not cells[0])) > self.filled

    def holds_units(self, cells: list[str], tidy: bool) -> bool:
        if set(cells) - {""} == {"-"}:
            return len(self.over_numbers(cells)) > 1
        return tidy and len(self.words(cells)) > 1 and not any(map(is_number, set(cells) - {"1"}))

    def is_footnote(self, cells: list[str], tidy: bool) -> bool:
        first = next(at for at, cell in enumerate(cells) if cell.strip())
        label = cells[first].strip()
        if not tidy or is_number(label) or _is_gap(label) or self.filled < 2:
            return label == "```"
        if _SUMMARY.fullmatch(label):  # unless it is a level, such as the max of min and max
            return self.column(first).count(cells[first]) < 2
        return not any(map(is_number, cells)) and (_filled(cells) == 1 or len(cells) != self.length)


def find_start(head: list[Row], shape: Shape, header_row: int | None) -> tuple[int, bool]:
    """The position of the table's first row, and whether that is a header."""
    numbers, rows = [number for number, _ in head], [cells for _, cells in head]
    if header_row:
        if header_row not in numbers:
            raise UserError(f"Row {header_row} is empty, so it cannot be the header.")
        return numbers.index(header_row), True
    full = [at for at, cells in enumerate(rows) if 4 * _filled(cells) >= 3 * shape.filled]
    if not shape.numeric:
        return full[0], header_row is None
    # A row of numbers above new names, with no number among them, belongs to a preamble.
    data = (at for at in full if shape.is_data(rows[at]) and not _new_names(rows, at + 1, shape))
    end = next(data, len(rows) - 1)
    figures = [at for at in range(end) if shape.is_data(rows[at])]
    candidates = [at for at in range(end) if shape.is_names(rows[at])]
    if header_row == 0 or not candidates:
        start = min([*figures, end])
        if header_row is None and _numbers_as_names(rows[start], shape):
            raise UserError(_NAMES_OR_DATA.format(numbers[start]))
        return start, False

    def fit(at: int) -> tuple[bool, bool, bool, int]:
        """No wider than the data, below the preamble's numbers, no comment, and many labels."""
        cells = [cell.strip() for cell in rows[at] if cell.strip()]
        comment = bool(COMMENT.match(" ".join(cells)))
        labels = {cell for cell in cells if not (is_number(cell) or cell[0] in "([")} - {"#"}
        is_narrow, is_low = len(cells) - comment <= shape.length, at > max(figures, default=-1)
        return is_narrow, is_low, not comment or at == candidates[-1], len(labels)

    best = rows.index(rows[max(reversed(candidates), key=fit)])  # a header may be repeated
    rivals = [at for at in candidates if fit(at) == fit(best) and numbers[at] + 1 == numbers[best]]
    rivals += [at for at in candidates if at < best and {at + 1, at + 2} <= {*figures}]
    if rivals:
        both = f"Rows {numbers[rivals[0]]} and {numbers[best]} both look like column names."
        raise UserError(f"{both} Delete one, or name the right one with --header-row.")
    named = list(filter(is_number, shape.over_numbers(rows[best])))
    if len(named) >= len(shape.words(rows[best])) and not (len(named) > 2 and _steps(named)):
        raise UserError(_NAMES_OR_DATA.format(numbers[best]))
    return best, True


def _new_names(rows: list[list[str]], at: int, shape: Shape) -> bool:
    is_new = 0 < at < len(rows) - 2 and rows[at] not in rows[:at]
    return is_new and len(set(shape.words(rows[at]))) == len(shape.numeric) > 1


def _steps(cells: list[str]) -> set[float]:
    """The steps between plain numbers that only rise or only fall, as names such as years do."""
    if not all(re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell) for cell in cells):
        return set()
    steps = {b - a for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells)}
    return steps if all(step > 0 for step in steps) or all(step < 0 for step in steps) else set()


def _numbers_as_names(cells: list[str], shape: Shape) -> bool:
    """Such as 0, 1, 2 or wavelengths: whole, in order, and unlike the rows below."""
    values = shape.over_numbers(cells)
    below = [cell for row in shape.rows if row is not cells for cell in shape.over_numbers(row)]
    finer = 2 * sum(bool(re.search(r"[.,]\d\d", cell)) for cell in below) > len(below)
    steps = _steps(values) if all(map(str.isdigit, values)) else set()
    return (bool(steps) and finer) or (len(values) > 3 and steps == {1})


def column_names(header: list[str], body: list[Row], kind: str) -> list[str]:
    names = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in header]
    rows = [cells for _, cells in body if any(map(is_number, cells))]
    if re.fullmatch(r"\W+", names[0]) and rows and len(names) == len(rows[0]) + 1:
        return names[1:]
    # Between commas, a percent sign without a space is part of the name, as in '%C'.
    marks = "[#%!/]+" if kind == "aligned" else "#+|//"
    comment = COMMENT.match(names[0]) or re.match(rf"({marks})(?=\w)", names[0])
    if comment and not any(name.startswith(names[0][0]) for name in names[1:]):
        names[0] = names[0][comment.end() :].strip()
    # R writes row names without a name for their column.
    shifted = kind != "sheet" and all(len(cells) == len(names) + 1 and cells[-1] for cells in rows)
    labels = {label for label, *_ in rows if label.isdigit() or (label and not is_number(label))}
    return ["", *names] if rows and shifted and len(labels) == len(rows) else names


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS
