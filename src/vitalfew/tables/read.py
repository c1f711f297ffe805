"""The one reader of tables: text, xlsx and Parquet."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vitalfew.core.errors import UserError, suggest
from vitalfew.tables import cells
from vitalfew.tables.columns import check_unique
from vitalfew.tables.layout import Grid, arrange
from vitalfew.tables.limits import MAX_MEGABYTES, check_bytes, check_size
from vitalfew.tables.options import DecimalMark
from vitalfew.tables.write import NEEDS_GUARD

_CELLS_SAMPLED = 50_000
_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame  # text, or Parquet's own types; indexed by row number in the file
    positions: dict[int, str]  # a column's number in the file -> its name
    headed: bool
    decimal: str | None  # for columns whose own cells leave it open
    form: str  # how it was saved, in a few words
    remarks: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(self.positions.values())

    def find(self, wanted: str) -> str | None:
        """A column by name, by name in another letter case, or by number."""
        name = _match(wanted, self.names)
        if name is None and re.fullmatch(r"[0-9]{1,9}", wanted.strip()):
            return self.positions.get(int(wanted))
        return name

    def missing(self, wanted: str) -> str:
        """A message for a column that `find` lacks."""
        if not self.headed:
            hint = f"It has no header, so name a column by its number, 1 to {max(self.positions)}."
        elif wanted.isdecimal():
            hint = f"Its columns are numbered 1 to {max(self.positions)}."
        else:
            hint = suggest(wanted, self.names)
        return f"It has no column {wanted!r}. {hint}"

    def with_plain_numbers(self, keep_text: Collection[str] = ()) -> pd.DataFrame:
        """The frame, with floats for each column that is nothing but bare numbers and gaps.

        Only a short cut: the column rules give the same numbers, many times more slowly.
        """
        columns = {name: column.array for name, column in self.frame.items()}
        gaps = pa.array(["", "?", "NA"], pa.large_string())
        for name, column in columns.items():
            if name in keep_text or column.dtype != "str":
                continue
            text = pa.array(column)
            if self.decimal != "." and pc.any(pc.match_substring(text, ".")).as_py():
                continue
            if self.decimal == ",":
                text = pc.replace_substring(text, ",", ".")
            if pc.any(is_gap := pc.is_in(text, gaps)).as_py():
                text = pc.if_else(is_gap, None, text)
            with suppress(pa.ArrowInvalid):
                columns[name] = text.cast(pa.float64()).to_numpy(zero_copy_only=False)
        return pd.DataFrame(columns, index=self.frame.index, copy=False)


def read_frame(
    path: Path,
    numbers: Iterable[str] = (),
    *,
    header_row: int | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Trimmed text, '' where empty, indexed by the row's number in the file.

    The columns in `numbers` are floats, as from `as_numbers`.
    """
    with naming(path):
        table = read_table(path, header_row, decimal, sheet, encoding, tidy=False)
    frame = table.frame
    for name in frame.columns[frame.dtypes != "str"]:
        frame[name] = frame[name].astype(object).map(cells.cell_text, na_action="ignore")
    frame = frame.astype("str").fillna("")
    for name in frame.columns:
        frame[name] = frame[name].str.replace("\N{NO-BREAK SPACE}", " ")
    frame = frame.iloc[: len(frame) - _ends_with_sums(frame)]
    frame.attrs = {"path": str(path), "decimal": table.decimal}
    return as_numbers(frame, numbers)


def as_numbers(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """A frame from `read_frame`, with these columns as floats and under these very names.

    Cells that are empty, NA or `failed` give NaN. Any other word is refused by row and column.
    """
    frame = frame.copy(deep=False)
    with naming(Path(frame.attrs["path"])):
        for wanted in names:
            name = _match(wanted, list(frame.columns))
            if name is None:
                raise UserError(f"It has no column {wanted!r}. {suggest(wanted, frame.columns)}")
            frame[name] = cells.to_numbers(cells.as_text(frame[name]), frame.attrs["decimal"])
            if name != wanted:
                frame = frame.rename(columns={name: wanted})
    return frame


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def read_table(
    path: Path,
    header_row: int | None,
    decimal: DecimalMark | None,
    sheet: str | None,
    encoding: str | None,
    *,
    tidy: bool,
) -> Table:
    if not path.is_file():
        raise UserError("There is no such file. Check the path.")
    try:
        with path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PAR1":
            return _read_parquet(path, _MARKS.get(decimal or ""))
        if signature == b"\xd0\xcf\x11\xe0":
            raise UserError("It is an old or password-protected workbook. Save it as xlsx or CSV.")
        if signature == b"PK\x03\x04":
            from vitalfew.tables.workbook import open_sheet

            with open_sheet(path, sheet) as (rows, title):
                grid = arrange(rows, header_row, kind="sheet", tidy=tidy)
            mark = _MARKS.get(decimal or "") or _decimal(grid.cells, point_is_usual=True)
            # A workbook's true numbers have a point, whatever its text cells have.
            return _named(grid, mark if decimal or mark == "." else None, f"sheet {title!r}")
        from vitalfew.tables.delimited import open_text

        with open_text(path, encoding) as (rows, separator, encoding):
            kind = "aligned" if "spaces" in separator else "delimited"
            grid = arrange(rows, header_row, kind=kind, tidy=tidy)
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"It cannot be read ({error}). Check it, or save it again.") from None
    usual = separator not in ("tabs", "semicolons")
    mark = _MARKS.get(decimal or "") or _decimal(grid.cells, point_is_usual=usual)
    form = f"separated by {separator}" + (", decimal commas" if mark == "," else "")
    return _named(grid, mark, form + ("" if "utf" in encoding.lower() else f", {encoding}"))


def _read_parquet(path: Path, decimal: str | None) -> Table:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        layout = file.metadata
        check_size(layout.num_rows, layout.num_columns)
        groups = map(layout.row_group, range(layout.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), MAX_MEGABYTES)
        names = [name.strip() for name in file.schema_arrow.names]
        check_unique(names)
        for column in file.schema_arrow:
            if pa.types.is_nested(column.type):
                raise UserError(f"Column {column.name!r} holds lists. Give each value a column.")
        frame = file.read().rename_columns(names).to_pandas(ignore_metadata=True)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    decimal = decimal or _decimal(frame.loc[:, frame.dtypes == "str"], point_is_usual=True)
    return Table(frame, dict(enumerate(names, 1)), True, decimal, "Parquet")


def _named(grid: Grid, decimal: str | None, form: str) -> Table:
    """Name the columns, drop those with neither name nor values, and undo `write_csv`'s guard."""
    guard = f"^'({NEEDS_GUARD})"
    positions, columns = {}, []
    for position, (_, column) in enumerate(grid.cells.items(), 1):
        name = re.sub(guard, r"\1", grid.names[position - 1]) if grid.names else ""
        text = pa.array(column.array)
        if not name and not (column != "").any():
            continue
        if pc.any(pc.starts_with(text, "'")).as_py():
            column = column.str.replace(guard, r"\1", regex=True)
        positions[position] = name or (f"unnamed {position}" if grid.names else str(position))
        columns.append(column.array)
    check_unique(list(positions.values()))
    frame = pd.DataFrame(
        dict(zip(positions.values(), columns, strict=True)), index=grid.cells.index, copy=False
    )
    form += "" if grid.names else ", no header"
    return Table(frame, positions, bool(grid.names), decimal, form, grid.remarks)


def _ends_with_sums(text: pd.DataFrame) -> bool:
    """The label is not enough, since 'total' may name an input."""
    if text.empty or not re.fullmatch(r"((grand )?totals?|sum):?", str(text.iloc[-1, 0]), re.I):
        return False
    values = text.replace(",", ".", regex=True).apply(pd.to_numeric, errors="coerce")
    last, sums = values.iloc[-1].dropna(), values.iloc[:-1].sum()
    return len(last) > 0 and bool(((sums[last.index] - last).abs() <= 1e-3 * last.abs()).all())


def _decimal(text: pd.DataFrame, *, point_is_usual: bool) -> str | None:
    """The mark that the file's cells prove, or else that its format implies."""
    step = 1 + text.size // _CELLS_SAMPLED
    sample = pd.Series(text.iloc[::step].to_numpy().ravel(), dtype="str").dropna()
    marks = cells.decimal_marks(sample)
    if len(marks) == 1:
        return marks.pop()
    has_commas = sample[cells.spells_number(sample)].str.contains(",").any()
    return "." if point_is_usual and not has_commas else None


def _match(wanted: str, names: list[str]) -> str | None:
    if wanted in names:
        return wanted
    alike = [name for name in names if cells.folded(name) == cells.folded(wanted)]
    if len(alike) > 1:
        raise UserError(f"{wanted!r} may mean {' or '.join(map(repr, alike))}. Spell it exactly.")
    return alike[0] if alike else None
