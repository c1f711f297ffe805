"""What each column is to the methods: numbers, levels, or nothing. For files and frames alike."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError, listing
from vitalfew.tables import cells
from vitalfew.tables.limits import check_size

MAX_LEVELS = 1_000
_IDENTIFIER_SHARE = 0.8  # of rows that bring a new label
_TRUTH = {"false": 0.0, "true": 1.0}
# The first two are what an unnamed index becomes, here and in pandas, readr and Parquet.
_ROW_LABEL_NAME = re.compile(r"unnamed:? [01]|\.\.\.1|__index_level_0__|(.*[ _.-])?id", re.I)
_COUNTER_NAME = re.compile(
    r"#|idx|index|n[or]\.?|unnamed:? [\d.]+"
    r"|(row|run|case|obs|observation|record|sample|trial)[ _.-]?(id|n[or]\.?|num|number|#)?",
    re.I,
)
_INPUT_REMEDY = "Correct it, leave the column out (--exclude), or make it --categorical."


@dataclass(frozen=True)
class _Typed:
    values: np.ndarray | pd.Categorical | None
    remark: str = ""  # why there are no values, or how they were coded


def build_dataset(
    inputs: pd.DataFrame,
    responses: pd.DataFrame,
    *,
    exclude: Collection[str] = (),
    categorical: Collection[str] = (),
    decimal: str | None = ".",
) -> tuple[Dataset, list[str]]:
    """The dataset, and a sentence on each column that was coded as numbers."""
    check_size(len(inputs), inputs.shape[1])
    check_unique(list(inputs.columns))
    columns, answers, left_out, remarks = {}, {}, {}, []
    for name, column in zip(inputs.columns, (column for _, column in inputs.items()), strict=True):
        if name in exclude:
            typed = _Typed(None, "excluded on request")
        elif name in categorical:
            typed = _Typed(pd.Categorical(_labels(column)))
        else:
            typed = _typed_input(column, decimal)
        if typed.values is None:
            left_out[name] = f"left out: {typed.remark}"
        elif typed.remark:
            remarks.append(f"Input {name!r} {typed.remark}.")
        columns[name] = np.full(len(inputs), np.nan) if typed.values is None else typed.values
    for name in responses.columns:
        typed = _typed_response(responses[name], decimal)
        answers[name] = typed.values
        if typed.remark:
            remarks.append(f"Response {name!r} {typed.remark}.")
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(inputs)))
    return Dataset(frame, pd.DataFrame(answers), left_out), remarks


def typed_like(frame: pd.DataFrame, fitted: pd.DataFrame) -> pd.DataFrame:
    """New rows in the columns and types of `fitted`. A level that it lacks is missing."""
    columns: dict[str, object] = {}
    for name, dtype in zip(fitted.columns, fitted.dtypes, strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            codes = dtype.categories.get_indexer(pd.Index(_labels(frame[name])))
            columns[name] = pd.Categorical.from_codes(codes, dtype=dtype)
        else:
            values = _quantity(frame[name], ".", "Correct it.").values
            if values is None:
                values = cells.to_numbers(cells.as_text(frame[name]), ".")
            columns[name] = values
    return pd.DataFrame(columns, index=pd.RangeIndex(len(frame)))


def check_unique(names: list[str]) -> None:
    repeated = [repr(name) for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise UserError(f"Several columns are named {listing(repeated)}. Give each its own name.")


def _typed_input(column: pd.Series, decimal: str | None) -> _Typed:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        typed = _quantity(column, decimal, _INPUT_REMEDY)
        if isinstance(typed.values, np.ndarray) and _counts_rows(typed.values, str(column.name)):
            return _Typed(None, "row number")
        if typed.values is not None or typed.remark:
            return typed
    text = _labels(column)
    levels = pd.Categorical(text)
    count = len(levels.categories)
    if count > 2 and count > _IDENTIFIER_SHARE * text.count():
        example = text.dropna().iloc[0][:30]
        return _Typed(None, f"identifier (text that seldom repeats, such as {example!r})")
    if count > MAX_LEVELS:
        return _Typed(None, f"text with more than {MAX_LEVELS:,} levels")
    spellings: dict[str, str] = {}
    for level in levels.categories:
        if (other := spellings.setdefault(cells.folded(level).rstrip("."), level)) != level:
            return _Typed(levels, f"has both {other!r} and {level!r}, which count as two levels")
    return _Typed(levels)


def _labels(column: pd.Series) -> pd.Series:
    return cells.as_text(column).str.normalize("NFC")


def _typed_response(column: pd.Series, decimal: str | None) -> _Typed:
    typed = _quantity(column, decimal, "Correct it, or empty the cell to drop the row.")
    if typed.values is None:
        text = cells.as_text(column).str.lower()
        classes = sorted(text.dropna().unique())
        if len(classes) > 2:
            raise UserError(
                f"Response {column.name!r} holds text with {len(classes)} values "
                f"({listing((repr(label[:30]) for label in classes), 4)}). "
                "A response must be numbers, or two classes."
            )
        codes = {label: float(code) for code, label in enumerate(classes)}
        coding = " and ".join(f"{label!r} as {code:.0f}" for label, code in codes.items())
        return _Typed(text.map(codes).to_numpy(dtype=float), f"counts {coding}")
    if np.isnan(typed.values).all():
        raise UserError(f"Response {column.name!r} has no values. Fill it in, or name another.")
    return typed


def _quantity(column: pd.Series, decimal: str | None, remedy: str) -> _Typed:
    """Numbers, truth values or times as floats; no values for any other column."""
    kind = column.dtype.kind
    if kind == "c":
        raise UserError(f"Complex data not supported: split column {column.name!r} in two.")
    if kind in "biuf":
        return _finite(column.to_numpy(dtype=float, na_value=np.nan), column, remedy)
    if kind == "M":
        return _days(pd.to_datetime(column, utc=True))
    if kind == "m":
        return _Typed(column.dt.total_seconds().to_numpy(dtype=float), "is read in seconds")
    text = cells.as_text(column)
    labels = text.dropna()
    lowered = text.str.lower()
    if lowered.dropna().isin(_TRUTH).all():
        return _Typed(lowered.map(_TRUTH).to_numpy(dtype=float))
    if _mostly_numbers(labels[~lowered.dropna().isin(cells.MISSING_AMONG_NUMBERS).to_numpy()]):
        return _finite(cells.to_numbers(text, decimal, remedy), column, remedy)
    if (dates := cells.to_dates(text)) is not None:
        return _days(dates)
    if cells.spells_dates(text):
        return _Typed(None, "dates whose day and month may be swapped; write them as 2024-12-31")
    return _Typed(None)


def _mostly_numbers(labels: pd.Series) -> bool:
    """By cells or by distinct values, since one word such as '<LOD' may fill most of a column."""
    numeric = cells.spells_number(labels)
    if not numeric.any() or numeric.mean() >= 0.5:
        return bool(numeric.any())
    return labels[numeric].nunique() > labels[~numeric].nunique()


def _finite(values: np.ndarray, column: pd.Series, remedy: str) -> _Typed:
    infinite = np.isinf(values)
    if infinite.any():
        raise UserError(f"{cells.place(column, int(infinite.argmax()))} is infinite. {remedy}")
    return _Typed(values)


def _days(dates: pd.Series) -> _Typed:
    days = (dates - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds() / 86_400
    return _Typed(days.to_numpy(dtype=float), "holds dates, read as days since 1970-01-01")


def _counts_rows(values: np.ndarray, name: str) -> bool:
    """It takes both name and values, since a design may well step through 1, 2, 3."""
    labels_rows = _ROW_LABEL_NAME.fullmatch(name)
    headerless_first = name == "1"
    if not (labels_rows or headerless_first or _COUNTER_NAME.fullmatch(name)):
        return False
    if len(values) < 3 or not (values == np.round(values)).all():
        return False
    steps, from_start = np.diff(values) == 1, values[0] in (0, 1)
    if headerless_first:
        return bool(from_start and steps.all())
    if len(np.unique(values)) == len(values):
        return bool(labels_rows or np.ptp(values) < 2 * len(values))
    return bool(from_start and (steps | (values[1:] == values[0])).all() and values.max() >= 20)
