"""Rows of cells from a text file, whatever separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import chardet
import pyarrow as pa

from vitalfew.errors import UserError
from vitalfew.tables.layout import HEAD_ROWS, Row, is_number
from vitalfew.tables.limits import MAX_COLUMNS, MAX_MEGABYTES, check_bytes, check_size

# In order of preference. A separator of wide gaps lets aligned names hold single spaces.
SEPARATORS = {
    "tabs": "\t",
    "semicolons": ";",
    "bars": "|",
    "commas": ",",
    "spaces": " ",
    "wide spaces": "\t",
    "line ends": "\x1f",
}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_MAX_LINE = 200 * MAX_COLUMNS
_BLOCK = 2**22
_TWO_NUMBERS = re.compile(r"\s*[-+]?[\d.]+(,|\s+(?!\d{3}\b)[-+]?[\d.]+(\s.*)?)")


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[tuple[Iterator[Row], str, str]]:
    """The rows, the name of their separator, and the encoding."""
    check_bytes(path.stat().st_size, MAX_MEGABYTES)
    with pa.input_stream(path) as file:
        start = file.read(_BLOCK)
    encoding = encoding or str(
        chardet.detect(
            start, max_bytes=_BLOCK, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
        )["encoding"]
    )
    try:
        file = io.TextIOWrapper(pa.input_stream(path, buffer_size=_BLOCK), encoding)
    except LookupError:
        raise UserError(f"There is no encoding {encoding!r}. Try one such as cp1250.") from None
    with file:
        try:
            lines = _lines(file)
            head = list(islice(lines, HEAD_ROWS))
            fits = {name: _fit(head, name) for name in SEPARATORS}
            separator = max(fits, key=lambda name: fits[name][0])
            _check_length(path, fits[separator][1])
            yield _numbered(_split(_joined(head, lines), separator)), separator, encoding
        except UnicodeError:
            raise UserError(
                f"It is not {encoding} text. Save it as CSV UTF-8 or xlsx, or name its --encoding."
            ) from None


def _joined(head: list[str], rest: Iterator[str]) -> Iterator[str]:
    if head:
        head[0] = head[0].removeprefix("\N{BYTE ORDER MARK}")
    yield from head
    yield from rest


def _lines(file: io.TextIOWrapper) -> Iterator[str]:
    for line in iter(partial(file.readline, _MAX_LINE), ""):
        if len(line) == _MAX_LINE:
            raise UserError(f"A line is past the limit of {_MAX_LINE:,} characters.")
        yield line.replace("\0", "")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == "spaces":
        lines = (line.strip().replace("\t", " ") for line in lines)
    elif separator == "wide spaces":
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines)
    return csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)


def _numbered(records: Iterator[list[str]]) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(records, 1):
            # An open quote swallows the lines after it, the file's last line end included.
            if cells and cells[-1].endswith("\n") and re.search(r"\n.*\d.*\n", cells[-1]):
                raise csv.Error
            yield number, cells
            number += 1
    except csv.Error:
        raise UserError(
            f"Row {max(number, 1)} opens a quotation mark that is not closed. Close or delete it."
        ) from None


def _fit(lines: list[str], separator: str) -> tuple[float, int]:
    """How well the separator makes rows of one width that hold numbers, and their filled width."""
    weights: Counter[int] = Counter()
    filled = {}
    with suppress(csv.Error):
        for cells in _split(lines, separator):
            if len(cells) > 1 or (cells and separator == "line ends"):
                if any(map(_TWO_NUMBERS.fullmatch, cells[:20])):
                    weight = 0.5
                else:
                    weight = 1 if any(map(is_number, cells)) else 0.1
                if separator == "line ends" and re.search(r"[;|\t]|,.*,|\D,|\..*,|\s\S", cells[0]):
                    weight = 0.01
                weights[len(cells)] += round(100 * weight)
                filled[len(cells)] = sum(map(bool, cells))
    width, weight = max(weights.items(), key=lambda item: item[1], default=(0, 0))
    return weight, filled.get(width, 0)


def _check_length(path: Path, width: int) -> None:
    """Counting line ends takes no memory, and a small part of the time of reading cells."""
    size = feeds = returns = 0
    with pa.input_stream(path) as file:
        while block := file.read(_BLOCK):
            size, feeds = size + len(block), feeds + block.count(b"\n")
            returns += 0 if feeds else block.count(b"\r")
            check_bytes(size, MAX_MEGABYTES)
            check_size(max(feeds, returns) - HEAD_ROWS, width)
