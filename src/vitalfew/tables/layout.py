"""Where the table stands in rows of text: under titles, above totals, with or without a header."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from statistics import median_high

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vitalfew.errors import UserError, listing
from vitalfew.tables.cells import MISSING, MISSING_AMONG_NUMBERS
from vitalfew.tables.limits import check_size

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells

HEAD_ROWS = 100
_CELLS_AT_ONCE = 200_000
_GAPS = {*MISSING, *MISSING_AMONG_NUMBERS, "inf", "-inf"}
_FIGURES = re.compile(r"[-+\N{MINUS SIGN}($€£ ]*[.,]?\d[-+\d.,eEdD'%)$€£\s]*")
_MISTYPED = re.compile(r"[-+]?(\d+|[OolI])[.,]\w+|\d+[OolI]\d*")
_COMMENT = re.compile(r"\s*#(#|\s+(?!of\b)(?=\S))")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|min|max|sd|std|count):?", re.I)


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # trimmed text; columns by position and rows by number, both from 1
    names: list[str] | None  # by position; empty where the header has no name
    remarks: list[str]


def is_number(cell: str) -> bool:
    """Roughly: enough to tell data from words."""
    return bool(_FIGURES.fullmatch(cell.strip()))


def arrange(rows: Iterator[Row], header_row: int | None, *, kind: str, tidy: bool) -> Grid:
    """`kind` is 'aligned', 'delimited' or 'sheet'.

    `tidy` also drops a row of units and rows of totals or notes, for callers who show the remarks.
    """
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, max(HEAD_ROWS, (header_row or 0) + HEAD_ROWS)))
    if not head:
        raise UserError("It is empty. Check that it was saved in full.")
    shape = _Shape([cells for _, cells in head])
    start, headed = _find_start(head, shape, header_row)
    above, body = head[:start], head[start + headed :]
    names = _names(head[start][1], body, kind) if headed else None
    if tidy and names and len(body) > 1 and shape.holds_units(body[0][1]):
        above.append(body.pop(0))
    skipped = [(number, cells) for number, cells in above if cells[0].strip() != "sep="]
    first = head[start][1]
    width = len(names) if names else len(first) if kind == "aligned" else shape.length
    short: list[int] = []

    def data_rows() -> Iterator[Row]:
        notes: list[Row] = []  # dropped if no data follows them
        for row in chain(body, rows):
            cells = row[1]
            if _COMMENT.match(cells[0]) or (headed and cells == first):
                skipped.append(row)
            elif shape.is_footnote(cells, tidy):
                notes.append(row)
            else:
                for kept in (*notes, row):
                    if kind != "sheet" and len(kept[1]) != width:
                        _check_width(kept, width, kind)
                        short.extend([kept[0]] if len(kept[1]) < width else [])
                    yield kept
                notes.clear()
        skipped.extend(notes)

    cells = _columns(data_rows(), width)
    remarks = []
    if skipped:
        shown = (f"{number} ({_start_of(row)!r})" for number, row in skipped)
        remarks.append(f"Rows skipped as not data: {listing(shown, 5)}.")
    if short:
        remarks.append(f"Rows that end early, the rest missing: {listing(map(str, short), 5)}.")
    return Grid(cells, names and names + [""] * (cells.shape[1] - len(names)), remarks)


class _Shape:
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

    def is_wide(self, cells: list[str]) -> bool:
        return 2 * (_filled(cells) + (not cells[0].strip())) > self.filled

    def is_data(self, cells: list[str]) -> bool:
        return bool(self.over_numbers(cells)) and not self.words(cells)

    def holds_units(self, cells: list[str]) -> bool:
        words = self.words(cells)
        return len(words) > 1 and not any(map(is_number, set(cells) - {"1"}))

    def is_footnote(self, cells: list[str], tidy: bool) -> bool:
        label = next(filter(None, map(str.strip, cells)))
        if label == "```":
            return True
        if not tidy or is_number(label) or _is_gap(label) or self.filled < 2:
            return False
        first = next(at for at, cell in enumerate(cells) if cell.strip())
        if _SUMMARY.fullmatch(label):  # unless it is a level, such as the max of min and max
            return sum(bool(_SUMMARY.fullmatch(cell)) for cell in self.column(first)) < 2
        return not any(map(is_number, cells)) and (_filled(cells) == 1 or len(cells) != self.length)


def _find_start(head: list[Row], shape: _Shape, header_row: int | None) -> tuple[int, bool]:
    """The position of the table's first row, and whether that is a header."""
    if header_row:
        numbers = [number for number, _ in head]
        if header_row not in numbers:
            raise UserError(f"Row {header_row} is empty, so it cannot be the header.")
        return numbers.index(header_row), True
    rows = [cells for _, cells in head]
    full = (at for at, cells in enumerate(rows) if 4 * _filled(cells) >= 3 * shape.filled)
    if not shape.numeric:
        return next(full), header_row is None
    end = next((at for at in full if shape.is_data(rows[at])), len(rows) - 1)
    candidates = [at for at in range(end) if shape.words(rows[at]) and shape.is_wide(rows[at])]
    if header_row == 0 or not candidates:
        start = next((at for at in range(end) if shape.is_data(rows[at])), end)
        if header_row is None and _numbers_as_names(rows[start], shape):
            raise UserError(
                f"Row {head[start][0]} may be column names or data. Add names that are not "
                f"numbers, or say which: --header-row {head[start][0]}, or --header-row 0 for none."
            )
        return start, False

    def fit(at: int) -> tuple[bool, bool, int, int]:
        cells = [cell.strip() for cell in rows[at] if cell.strip()]
        comment = bool(_COMMENT.match(" ".join(cells)))
        distinct = len(set(cells) - {"#"} if comment else set(cells))
        labels = sum(not (is_number(cell) or cell[0] in "([") for cell in cells)
        too_long = len(cells) - comment > shape.length
        return not too_long, not comment or at == candidates[-1], distinct, labels

    best = max(map(fit, candidates))
    *others, last = (at for at in candidates if fit(at) == best)
    if others and head[others[-1]][0] + 1 == head[last][0]:
        raise UserError(
            f"Rows {head[others[-1]][0]} and {head[last][0]} both look like column names. "
            "Delete one, or name the right one with --header-row."
        )
    return last, True


def _numbers_as_names(cells: list[str], shape: _Shape) -> bool:
    """Such as 0, 1, 2 or wavelengths: rising, and unlike the rows below."""
    values = shape.over_numbers(cells)
    if len(values) < 2 or not all(re.fullmatch(r"[0-9]{1,9}(\.[0-9])?", cell) for cell in values):
        return False
    below = [cell for row in shape.rows if row is not cells for cell in shape.over_numbers(row)]
    finer = 2 * sum(bool(re.search(r"[.,]\d\d", cell)) for cell in below) > len(below)
    steps = [float(right) - float(left) for left, right in pairwise(values)]
    return min(steps) > 0 and (finer or (len(steps) > 2 and set(steps) == {1}))


def _names(header: list[str], body: list[Row], kind: str) -> list[str]:
    names = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in header]
    rows = [cells for _, cells in body if any(map(is_number, cells))]
    if names[0] == "#" and rows and len(names) == len(rows[0]) + 1:
        return names[1:]
    if comment := _COMMENT.match(names[0]):
        names[0] = names[0][comment.end() :].strip()
    # R writes row names without a name for their column.
    shifted = kind != "sheet" and all(len(cells) == len(names) + 1 and cells[-1] for cells in rows)
    labels = {cells[0] for cells in rows if re.fullmatch(r"\d+|\D.*", cells[0])}
    labels -= {cells[0] for cells in rows if is_number(cells[0]) and not cells[0].isdigit()}
    return ["", *names] if rows and shifted and len(labels) == len(rows) else names


def _check_width(row: Row, width: int, kind: str) -> None:
    number, cells = row
    if kind == "aligned":
        remedy = "Write NA for a missing value, and put quotes around text with spaces."
    elif any(map(str.strip, cells[width:])):
        remedy = "Put quotes around a cell that holds the separator, and name every column."
    else:
        return
    raise UserError(f"Row {number} has {len(cells)} cells, but the table has {width}. {remedy}")


def _columns(rows: Iterator[Row], width: int) -> pd.DataFrame:
    """Text is packed in blocks as it is read: a Python string for each cell would be huge."""
    blocks: list[tuple[int, int, pa.Array]] = []
    numbers: list[int] = []
    while block := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        numbers += (number for number, _ in block)
        width = max(width, *(len(cells) for _, cells in block))
        check_size(len(numbers), width)
        flat: list[str] = []
        for _, cells in block:
            flat += cells
            flat += [""] * (width - len(cells))
        by_column = np.arange(len(flat)).reshape(-1, width).T.ravel()
        packed = pc.utf8_trim_whitespace(pa.array(flat, pa.large_string())).take(by_column)
        blocks.append((len(block), width, packed))
    columns = {}
    for at in range(width):
        parts = [
            packed.slice(at * height, height) if at < held else pa.repeat("", height)
            for height, held, packed in blocks
        ]
        text = pa.chunked_array([part.cast(pa.large_string()) for part in parts], pa.large_string())
        columns[at + 1] = pd.array(text, dtype="str")
    return pd.DataFrame(columns, index=pd.Index(numbers, dtype=int), copy=False)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS


def _start_of(cells: list[str]) -> str:
    return " ".join(" ".join(cells).split())[:30]
