"""Responses as numbers or series, with NaN for each run that failed."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, listing
from vitalfew.core.series import Series
from vitalfew.tables import cells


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


def _two_classes(column: pd.Series) -> cells.Typed:
    text = cells.as_text(column).str.lower()
    codes = {label: code for code, label in enumerate(sorted(text.dropna().unique()))}
    if len(codes) > 2:
        raise UserError(
            f"Response {column.name!r} holds text with {len(codes)} values "
            f"({listing((repr(label[:30]) for label in codes), 4)}). "
            "A response must be numbers, or two classes."
        )
    coding = " and ".join(f"{label!r} as {code}" for label, code in codes.items())
    return cells.Typed(text.map(codes).to_numpy(dtype=float), f"counts {coding}")


def as_series(values: np.ndarray, names: pd.Index) -> Series:
    """Without the positions that most runs lack, which would cost those runs."""
    present = ~np.isnan(values)
    kept = 2 * present.sum(axis=0) > present.any(axis=1).sum()
    return Series(values[:, kept], name_and_positions(names)[1][kept])


def name_and_positions(columns: pd.Index) -> tuple[str, np.ndarray]:
    """What the names share, and the numbers in which they differ; or else the names themselves."""
    names = [str(name) for name in columns]
    start = re.sub(r"\d+\.?\d*$", "", _shared_start(names))
    rests = [name.removeprefix(start) for name in names]
    end = re.sub(r"^[\d.]*\d", "", _shared_start([rest[::-1] for rest in rests])[::-1])
    start = "" if start == "-" else start
    parts = [name.removeprefix(start).removesuffix(end) for name in names]
    numbers = pd.to_numeric(pd.Series(parts), errors="coerce")
    is_numeric = np.isfinite(numbers).all() and numbers.is_unique
    return (start or end).strip(" _-.:=@[]()") or "series", np.array(
        numbers if is_numeric else names
    )


def _shared_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(first for first, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
