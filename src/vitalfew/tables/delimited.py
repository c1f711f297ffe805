"""Rows of cells from a text file, whatever separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import chardet
import pyarrow as pa

from vitalfew.core.errors import UserError
from vitalfew.tables.cells import decimal_mark
from vitalfew.tables.header import COMMENT, HEAD_ROWS, Row, is_number
from vitalfew.tables.layout import arrange
from vitalfew.tables.limits import MAX_COLUMNS, check_bytes, check_size
from vitalfew.tables.options import TableOptions
from vitalfew.tables.table import Table

# In order of preference. A separator of wide gaps lets aligned names hold single spaces.
SEPARATORS = {"tabs": "\t", "semicolons": ";", "bars": "|", "commas": ",", "spaces": " "}
SEPARATORS |= {"wide spaces": "\t", "line ends": "\x1f"}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_COMPRESSIONS = {b"\x1f\x8b\x08": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f": "zstd"}
# How other files start, once unpacked.
_NOT_TABLES = {
    rb".{257}ustar|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|PK\x03\x04|PAR1": "an archive. Unpack it",
    rb"RD[BX][23]\n|X\n\0\0\0": "an R data file. Save the table with write.csv",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as xlsx or CSV",
    rb'\s*(\[\s*)?\{\s*"|\s*<(\?xml|!DOCTYPE|html)': "JSON, XML or HTML. Save the table as CSV",
}
_MAX_LINE = 200 * MAX_COLUMNS
_BLOCK = 2**22
_WRAPPED = re.compile(r'"((?:[^"]++|"")++)"[;,]*\n?')
# Signs that a line was split in the wrong places.
_SEPARATED = re.compile(r"[;|\t]|,.*,|\D,|\..*,|\s\S")
_SEPARATING_COMMA = re.compile(r"\d,(?!\d+([eE]\S+)?$|\d{3}\b)")
_TWO_NUMBERS = re.compile(r"\s*[-+]?[\d.]+(,|\s+(?!\d{3}\b)[-+]?[\d.]+(\s.*)?)")


def read_text(options: TableOptions, tidy: bool) -> Table:
    check_bytes(options.path.stat().st_size)
    with options.path.open("rb") as raw:
        compression = _COMPRESSIONS.get(raw.read(3))
    stream = partial(pa.input_stream, options.path, compression, _BLOCK)
    n_lines, sample = _survey(stream())
    found = chardet.detect(sample, max_bytes=_BLOCK, include_encodings=_ENCODINGS)
    if not (encoding := options.encoding or found["encoding"]):
        raise UserError("It is not text, xlsx, Parquet or NetCDF. Save the table as one of those.")
    try:
        file = io.TextIOWrapper(stream(), encoding)
    except LookupError:
        raise UserError(f"There is no encoding {encoding!r}. Try one such as cp1250.") from None
    try:
        with file:
            lines = _lines(file)
            head = list(islice(lines, (options.header_row or 0) + HEAD_ROWS))
            if 2 * sum(bool(_WRAPPED.fullmatch(line)) for line in head) > len(head):
                head, lines = list(map(_unwrapped, head)), map(_unwrapped, lines)
            fits = {name: _fit(head[(options.header_row or 1) - 1 :], name) for name in SEPARATORS}
            separator = max(fits, key=lambda name: fits[name][0])
            width = fits[separator][1]
            check_size(n_lines - HEAD_ROWS, width)
            rows = _rows(chain(head, lines), separator, width)
            kind = "aligned" if "spaces" in separator else "delimited"
            table = arrange(rows, options.header_row, f"separated by {separator}", kind, tidy)
    except UnicodeError:
        raise UserError(f"It is not {encoding} text. Use UTF-8, or name its --encoding.") from None
    usual = None if separator in ("tabs", "semicolons") else "point"
    table.decimal = options.decimal or decimal_mark(table.frame, usual)
    table.form += ", decimal commas" if table.decimal == "comma" else ""
    table.form += "" if "utf" in encoding.lower() else f", {encoding}"
    return table


def _lines(file: io.TextIOWrapper) -> Iterator[str]:
    for line in iter(partial(file.readline, _MAX_LINE), ""):
        if len(line) == _MAX_LINE:
            raise UserError(f"A line is past the limit of {_MAX_LINE:,} characters.")
        yield line.replace("\0", "").removeprefix("\N{BYTE ORDER MARK}")


def _unwrapped(line: str) -> str:
    """Spreadsheets put quotes around a whole line that they did not split."""
    return match[1].replace('""', '"') + "\n" if (match := _WRAPPED.fullmatch(line)) else line


def _split(lines: Iterable[str], separator: str) -> Any:
    if separator == "spaces":
        lines = (line.strip().replace("\t", " ") for line in lines)
    elif separator == "wide spaces":
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines)
    return csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)


def _rows(lines: Iterable[str], separator: str, width: int) -> Iterator[Row]:
    reader, number, line = _split(lines, separator), 1, 0
    try:
        for cells in reader:
            if reader.line_num > line + 1 and _swallows_rows(cells, separator, width):
                raise csv.Error
            yield number, cells
            number, line = number + 1, reader.line_num
    except csv.Error:
        raise UserError(f"Row {number} opens a quotation mark that is not closed.") from None


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether the later lines of a quoted cell look like rows of the table."""
    later = (line.split(SEPARATORS[separator]) for cell in cells for line in cell.split("\n")[1:])
    return any(len(parts) >= width and any(map(is_number, parts)) for parts in later)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How well the separator makes rows of one width that hold numbers, and their filled width."""
    weights: Counter[int] = Counter()
    filled = {}
    with suppress(csv.Error):
        for cells in _split((line for line in lines if not COMMENT.match(line)), separator):
            if cells:
                weights[len(cells)] += _weight(cells, separator)
                filled[len(cells)] = sum(map(bool, cells))
    width, weight = max(weights.items(), key=lambda item: item[1], default=(0, 0))
    return weight, filled.get(width, 0)


def _weight(cells: list[str], separator: str) -> int:
    """How much one split line speaks for its separator."""
    if separator == "line ends":
        return 1 if _SEPARATED.search(cells[0]) else 100 if is_number(cells[0]) else 10
    if len(cells) == 1:
        return 0
    if not any(map(is_number, cells)):
        return 10
    if "spaces" in separator and any(map(_SEPARATING_COMMA.search, cells[:20])):
        return 40
    return 50 if any(map(_TWO_NUMBERS.fullmatch, cells[:20])) else 100


def _survey(stream: pa.NativeFile) -> tuple[int, bytes]:
    """The number of lines, and the first block that is more than ASCII. It takes no memory."""
    size, feeds, returns, sample = 0, 0, 0, b""
    with stream:
        while block := stream.read(_BLOCK):
            for start, kind in _NOT_TABLES.items():
                if size == 0 and re.match(start, block, re.DOTALL):
                    raise UserError(f"It is {kind} first.")
            size, feeds = size + len(block), feeds + block.count(b"\n")
            returns += 0 if feeds else block.count(b"\r")
            check_bytes(size)
            if not sample and (b"\0" in block or not block.isascii()):
                sample = block
    return max(feeds, returns), sample
