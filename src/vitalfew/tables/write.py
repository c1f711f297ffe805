"""CSV files that spreadsheets open as data, never as formulas."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from vitalfew.core.files import write_text

# What a spreadsheet takes for a formula, or a reader for a comment, after any apostrophes.
NEEDS_GUARD = r"'*(?:\s*[-=+@]|#.|//|[%!]\s)"
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    write_text(path, csv_text(frame))


def csv_text(frame: pd.DataFrame) -> str:
    """Text that could start a formula gets a leading apostrophe, which `read_frame` removes."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "bOSU":
            values = frame.iloc[:, position].astype(object).map(_cell, na_action="ignore")
            safe.isetitem(position, values.to_numpy())
    text = safe.to_csv(index=False, header=list(map(_cell, frame)), lineterminator="\n")
    # Excel needs the mark to see UTF-8; ASCII is spared it, for the sake of plainer readers.
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text


def read_written_csv(path: Path, text_columns: Iterable[str] = ()) -> pd.DataFrame:
    """Undo `write_csv`. `NA` stays that text, and so does `001` in one of the `text_columns`."""
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(text_columns, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    guard = f"^'({NEEDS_GUARD})"
    table.columns = table.columns.str.replace(guard, r"\1", regex=True)
    return table.replace(guard, r"\1", regex=True)


def _cell(value: object) -> str:
    if pd.api.types.is_bool(value):
        return "true" if value else "false"
    text = re.sub(r"\r\n?", "\n", str(value))  # a lone CR would go unquoted, and start a row
    is_number = pd.api.types.is_number(value) or _PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if re.match(NEEDS_GUARD, text) and not is_number else text
