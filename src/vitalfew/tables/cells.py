"""The numbers, dates and gaps that the text of a column spells.

A column's name and index say where a cell stands, for messages.
"""

import re
import unicodedata
import warnings
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from vitalfew.core.errors import UserError

_SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"]
MISSING = ["", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", *_SPREADSHEET_ERRORS]
# Among words these may be levels, as in a design of + and -.
MISSING_AMONG_NUMBERS = ["-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "none", "missing", "failed"]
_PLAIN_GAPS = pa.array(["", "?", "NA"], pa.large_string())
_INFINITE = r"[-+]?inf(inity)?"
_CELLS_SAMPLED = 50_000
_TRUTH = {"false": 0.0, "true": 1.0}

_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_GROUPING = f"{_SPACES}'\N{RIGHT SINGLE QUOTATION MARK}"
_MINUS = "[\N{MINUS SIGN}\N{EN DASH}]"
_CURRENCY = f"[{_SPACES}]*[$€£¥₹][{_SPACES}]*"


def _number_pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:,[0-9]{{2}})*(?:[{thousands}{_GROUPING}][0-9]{{3}})+"
    digits = rf"(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[-+]?{digits}(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+)?[{_SPACES}]?%?"


_WITH_POINT, _WITH_COMMA = _number_pattern(".", ","), _number_pattern(",", ".")


class Typed(NamedTuple):
    values: np.ndarray | pd.Categorical | None
    remark: str = ""  # why there are no values, or how they were coded


def place(column: pd.Series, position: int) -> str:
    return f"Row {column.index[position]}, column {column.name!r}"


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or the form of their characters."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def as_text(column: pd.Series) -> pd.Series:
    """Cells as trimmed text, NaN where missing. A whole number reads the same in any type."""
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_text, na_action="ignore")
    text = column.astype("str").str.strip()
    return text.mask(text.str.lower().isin(MISSING))


def cell_text(value: object) -> str:
    value = value.decode(errors="replace") if isinstance(value, bytes) else value
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def spells_number(text: pd.Series) -> np.ndarray:
    return np.logical_or(*_matches(_bare(text)))


def decimal_mark(text: pd.DataFrame, usual: str | None = "point") -> str | None:
    """The mark that a sample of the cells proves (0.5 does, and 1.234 does not), or the usual."""
    step = 1 + text.size // _CELLS_SAMPLED
    sample = _bare(pd.Series(text.iloc[::step].to_numpy().ravel(), dtype="str").dropna())
    point, comma = _matches(sample)
    if (point & ~comma).any() != (comma & ~point).any():
        return "point" if (point & ~comma).any() else "comma"
    return None if sample[point | comma].str.contains(",").any() else usual


def plain_numbers(frame: pd.DataFrame, decimal: str | None, skip: Container = ()) -> pd.DataFrame:
    """Floats for each column of bare numbers and gaps: `to_numbers`, many times faster."""
    columns = {name: column.array for name, column in frame.items()}
    for name, column in columns.items():
        text = pa.array(column) if column.dtype == "str" and name not in skip else None
        if text is None or (decimal != "point" and pc.any(pc.match_substring(text, ".")).as_py()):
            continue
        text = pc.replace_substring(text, ",", ".") if decimal == "comma" else text
        with suppress(pa.ArrowInvalid):
            numbers = pc.if_else(pc.is_in(text, _PLAIN_GAPS), None, text).cast(pa.float64())
            columns[name] = numbers.to_numpy(zero_copy_only=False)
    return pd.DataFrame(columns, index=frame.index, copy=False)


def to_numbers(text: pd.Series, decimal: str | None, remedy: str = "Correct it.") -> np.ndarray:
    """`decimal` settles a column whose own cells do not; without it such a column is refused."""
    text = text.mask(text.str.lower().isin(MISSING_AMONG_NUMBERS))
    bare = _bare(text)
    point, comma = _matches(bare)
    if point.sum() != comma.sum():
        decimal = "point" if point.sum() > comma.sum() else "comma"
    infinite = bare.str.fullmatch(_INFINITE, case=False).to_numpy()
    wrong = text.notna().to_numpy() & ~infinite & ~(comma if decimal == "comma" else point)
    if wrong.any():
        at = int(wrong.argmax())
        more = f" ({wrong.sum()} such cells in all)" if wrong.sum() > 1 else ""
        fault = "has another decimal mark" if (point | comma)[at] else "is not a number"
        raise UserError(f"{place(text, at)}: {text.iloc[at][:40]!r} {fault}{more}. {remedy}")
    if decimal is None and (marked := bare.str.contains("[.,]").to_numpy()).any():
        first = int(marked.argmax())
        raise UserError(
            f"{place(text, first)}: in {text.iloc[first]!r} the mark may set off decimals or "
            "thousands. Use --decimal point or comma, or write a number here with four decimals."
        )
    thousands = "." if decimal == "comma" else ","
    digits = bare.str.replace(f"[{thousands}{_GROUPING}%]", "", regex=True)
    digits = digits.str.replace(",", ".").str.replace("[dD]", "e", regex=True)
    values = digits.to_numpy(dtype=object, na_value=np.nan).astype(float)
    return np.where(bare.str.endswith("%"), values / 100, values)


def quantity(column: pd.Series, decimal: str | None, remedy: str) -> Typed:
    """Numbers, truth values or times as floats; no values for any other column."""
    kind = column.dtype.kind
    if kind == "c":
        raise UserError(f"Complex data not supported: split column {column.name!r} in two.")
    if kind in "biuf":
        return Typed(column.to_numpy(dtype=float, na_value=np.nan))
    if kind == "M":
        return _days(pd.to_datetime(column, utc=True))
    if kind == "m":
        return Typed(column.dt.total_seconds().to_numpy(dtype=float), "is read in seconds")
    text = as_text(column)
    lowered = text.str.lower()
    if lowered.dropna().isin(_TRUTH).all():
        return Typed(lowered.map(_TRUTH).to_numpy(dtype=float))
    labels = text[~lowered.isin(MISSING_AMONG_NUMBERS)].dropna()
    numbers, words = labels[numeric := spells_number(labels)], labels[~numeric]
    # By cells or by distinct values, since one word such as '<LOD' may fill most of a column.
    if len(numbers) >= max(len(words), 1) or numbers.nunique() > words.nunique():
        return Typed(to_numbers(text, decimal, remedy))
    return _dates(text)


def _days(dates: pd.Series) -> Typed:
    days = (dates - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds() / 86_400
    return Typed(days.to_numpy(dtype=float), "holds dates, read as days since 1970-01-01")


def _dates(text: pd.Series) -> Typed:
    """The cells must be dates in just one way, with the day first or the month first."""
    example = text.dropna().iloc[0]
    if not re.match(r"\w+[-/., ]+\w+[-/., ]+\d\d", example):
        return Typed(None)
    with warnings.catch_warnings(action="ignore"):
        orders = [False] if example[:4].isdigit() else [False, True]
        formats = {guess_datetime_format(example, dayfirst=order) for order in orders} - {None}
    formats = {"ISO8601"} if re.match(r"\d{4}-\d\d-\d\d", example) else formats
    tried = (pd.to_datetime(text, format=form, errors="coerce", utc=True) for form in formats)
    readings = [dates for dates in tried if dates.count() == text.count()]
    if readings and not readings[0].equals(readings[-1]):
        return Typed(None, "dates whose day and month may be swapped; write them as 2024-12-31")
    return _days(readings[0]) if readings else Typed(None)


def _bare(text: pd.Series) -> pd.Series:
    """Without currency signs, and with one way to write a minus."""
    if not text.str.contains(f"{_MINUS}|[$€£¥₹(]|-$").any():
        return text
    text = text.str.replace(_MINUS, "-", regex=True).str.replace(_CURRENCY, "", regex=True)
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    return text.str.replace(r"^(.+)-$", r"-\1", regex=True)


def _matches(bare: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Which cells are numbers with a decimal point, and which with a decimal comma."""
    return bare.str.fullmatch(_WITH_POINT).to_numpy(), bare.str.fullmatch(_WITH_COMMA).to_numpy()
