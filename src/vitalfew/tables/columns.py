"""What each column is to the methods: numbers, levels, or nothing. For files and frames alike."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset, block_numbers
from vitalfew.core.errors import UserError, listing
from vitalfew.core.failure_codes import find_missing_codes
from vitalfew.core.responses import with_responses
from vitalfew.tables import cells
from vitalfew.tables.cells import Typed
from vitalfew.tables.limits import check_size

MAX_LEVELS = 1_000
_IDENTIFIER_SHARE = 0.8  # of rows that bring a new label
_RESTARTING_COUNT = 20  # a shorter count that repeats, such as 1, 2, 3, 1, 2, 3, may be a design
_ROW = "row|run|case|obs|observation|record|sample|trial|eval|scenario|member|reali[sz]ation"
# The first two are what an unnamed index becomes, here and in pandas, readr and Parquet.
_ROW_LABEL = re.compile(rf"unnamed [01]|index level 0|({_ROW}) ?(id|n[or]|num|number|#)")
_COUNTER = re.compile(rf"#|idx|index|n[or]|unnamed [\d ]+|{_ROW}")
_REMEDY = "Correct it, leave the column out (--exclude), or make it --categorical."


def build_dataset(
    inputs: pd.DataFrame,
    responses: pd.DataFrame,
    series: Mapping[str, pd.DataFrame] | None = None,
    *,
    exclude: Collection[str] = (),
    categorical: Collection[str] = (),
    blocks: str | None = None,
    decimal: str | None = "point",
    failure_codes: Collection[float] = (),
    not_failure_codes: Collection[float] = (),
) -> tuple[Dataset, list[str]]:
    """The dataset, and a sentence on each column that was recoded.

    A series has a column for each position, and `blocks` names a column of `inputs`.
    """
    check_size(len(inputs), inputs.shape[1])
    check_unique(list(inputs.columns))
    numbers, remarks = response_numbers(responses, decimal)
    columns: dict[str, object] = {}
    left_out = {}
    for name, (_, column) in zip(inputs.columns, inputs.items(), strict=True):
        if name in exclude or name == blocks:
            typed = Typed(None, "marks the blocks" if name == blocks else "excluded on request")
        elif name in categorical:
            typed = Typed(pd.Categorical(_labels(column)))
        else:
            typed = typed_input(column, decimal, not columns, not_failure_codes)
        if typed.values is None:
            left_out[name] = typed.remark
        elif typed.remark:
            remarks.append(f"Input {name!r} {typed.remark}.")
        columns[name] = np.full(len(inputs), np.nan) if typed.values is None else typed.values
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(inputs)))
    labels = None if blocks is None else block_numbers(_labels(inputs[blocks]))
    series = {name: response_numbers(table, decimal)[0] for name, table in (series or {}).items()}
    dataset = Dataset(frame, pd.DataFrame(), left_out, blocks=labels)
    dataset, trimmed = with_responses(dataset, numbers, series, failure_codes, not_failure_codes)
    return dataset, remarks + trimmed


def response_numbers(frame: pd.DataFrame, decimal: str | None) -> tuple[pd.DataFrame, list[str]]:
    """Floats, and a sentence on each column that was coded."""
    if all(dtype.kind in "biuf" for dtype in set(frame.dtypes)):
        return frame.astype(float), []
    numbers, remarks = {}, []
    for name, column in frame.items():
        typed = cells.quantity(column, decimal, "Correct it, or empty the cell to drop the row.")
        numbers[name], remark = _two_classes(column) if typed.values is None else typed
        remarks += [f"Response {name!r} {remark}."] if remark else []
    return pd.DataFrame(numbers, index=frame.index), remarks


def _two_classes(column: pd.Series) -> Typed:
    text = cells.as_text(column).str.lower()
    codes = {label: code for code, label in enumerate(sorted(text.dropna().unique()))}
    if len(codes) > 2:
        found = f"it holds {listing((repr(label[:30]) for label in codes), 4)}"
        raise UserError(f"Response {column.name!r} must be numbers, or two classes: {found}.")
    coding = " and ".join(f"{label!r} as {code}" for label, code in codes.items())
    return Typed(text.map(codes).to_numpy(dtype=float), f"counts {coding}")


def typed_like(
    frame: pd.DataFrame, fitted: pd.DataFrame, decimal: str | None = "point"
) -> pd.DataFrame:
    """New rows in the columns and types of `fitted`. A level that it lacks is missing."""
    columns: dict[str, object] = {}
    for name, dtype in zip(fitted.columns, fitted.dtypes, strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            codes = dtype.categories.get_indexer(pd.Index(_labels(frame[name])))
            columns[name] = pd.Categorical.from_codes(codes, dtype=dtype)
        else:
            values = cells.quantity(frame[name], decimal, "Correct it.").values
            if not isinstance(values, np.ndarray):  # this names the first cell that is no number
                values = cells.to_numbers(cells.as_text(frame[name]), decimal)
            columns[name] = _amounts(values, frame[name], ()).values
    return pd.DataFrame(columns, index=pd.RangeIndex(len(frame)))


def check_unique(names: list[str]) -> None:
    if repeated := [repr(name) for name, count in Counter(names).items() if count > 1]:
        raise UserError(f"Several columns are named {listing(repeated)}. Give each its own name.")


def typed_input(column: pd.Series, decimal: str | None, is_first: bool, real: Collection) -> Typed:
    """`real` lists numbers that are no code for a missing value."""
    if _numbers_rows(column, is_first):
        return Typed(None, "row number")
    if not isinstance(column.dtype, pd.CategoricalDtype):
        typed = cells.quantity(column, decimal, _REMEDY)
        if typed.remark:
            return typed
        if isinstance(typed.values, np.ndarray):
            return _amounts(typed.values, column, real)
    text = _labels(column)
    levels = pd.Categorical(text)
    count = len(levels.categories)
    if count > max(2, min(_IDENTIFIER_SHARE * text.count(), MAX_LEVELS)):
        example = text.dropna().iloc[0][:30]
        return Typed(None, f"identifier (text with {count:,} values, such as {example!r})")
    spellings: dict[str, str] = {}
    for level in levels.categories:
        if (other := spellings.setdefault(cells.folded(level).rstrip("."), level)) != level:
            return Typed(levels, f"has both {other!r} and {level!r}, which count as two levels")
    return Typed(levels)


def _labels(column: pd.Series) -> pd.Series:
    return cells.as_text(column).str.normalize("NFC").str.replace("\N{NO-BREAK SPACE}", " ")


def _amounts(values: np.ndarray, column: pd.Series, real: Collection[float]) -> Typed:
    if (infinite := np.isinf(values)).any():
        raise UserError(f"{cells.place(column, int(infinite.argmax()))} is infinite. {_REMEDY}")
    if not (codes := find_missing_codes(values, real)):
        return Typed(values)
    remark = f"holds {listing(f'{code:g}' for code in codes)}, taken as the code of a missing value"
    return Typed(np.where(np.isin(values, codes), np.nan, values), remark)


def _numbers_rows(column: pd.Series, is_first: bool) -> bool:
    """It takes both name and values, since a design may well step through 1, 2, 3."""
    name = " ".join(re.findall(r"[^\W_]+|#", str(column.name).replace("...", "unnamed ").lower()))
    is_label, is_counter = _ROW_LABEL.fullmatch(name), _COUNTER.fullmatch(name)
    has_name = is_label or is_counter or name.rpartition(" ")[2] in ("id", "name")
    if column.dtype.kind not in "iufO" or not (has_name or is_first):
        return False
    values = pd.to_numeric(column.astype(object), errors="coerce").astype(float)
    numbers, counts = np.unique(values.dropna(), return_counts=True)
    if len(numbers) < 3 or (numbers != np.round(numbers)).any():
        return False
    from_start = numbers[0] in (0, 1) and np.ptp(numbers) < 2 * len(numbers)
    is_unbroken = np.ptp(numbers) == len(numbers) - 1
    if values.hasnans:  # one row may have a name in place of its number, such as 'base'
        words = cells.as_text(column[values.isna()]).str.lower()
        is_name = words.str.fullmatch(r"\D{3,}") & ~words.isin(cells.MISSING_AMONG_NUMBERS)
        return bool((from_start or has_name) and counts.max() == 1 and is_name.tolist() == [True])
    if counts.max() > 1:
        restarts = is_counter and is_unbroken and len(numbers) >= _RESTARTING_COUNT
        return bool(from_start and (is_label or restarts))
    if column.name == "1":  # the table has no header
        return bool(from_start and is_unbroken)
    return bool(is_label or (has_name and (from_start or is_unbroken)))
