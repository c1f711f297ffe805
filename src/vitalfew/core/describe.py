"""Plain sentences on what a dataset holds, and on what it leaves out."""

from collections import defaultdict

import numpy as np

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import listing

_MOST_RESPONSES_SHOWN = 6


def describe_dataset(dataset: Dataset) -> list[str]:
    names = dataset.response_names
    lines = [_response(dataset, name) for name in names[:_MOST_RESPONSES_SHOWN]]
    if more := names[_MOST_RESPONSES_SHOWN:]:
        lines.append(f"And {count(len(more), 'more response')}: {listing(more, 3)}.")
    unusable = dataset.unusable(np.any([dataset.answered(name) for name in names], axis=0))
    used = dataset.inputs.drop(columns=list(unusable))
    levels = [
        f"{name} ({len(column.cat.categories)} levels)"
        for name, column in used.select_dtypes("category").items()
    ]
    line = f"Inputs: {used.shape[1] - len(levels):,} numeric"
    lines.append(line + (f", {len(levels)} categorical: {listing(levels, 6)}." if levels else "."))
    gaps = used.isna().mean()
    if gaps.any():
        lines.append(
            f"Values are missing in {count((gaps > 0).sum(), 'input')}, most in "
            f"{gaps.idxmax()!r} ({max(gaps.max(), 0.01):.0%}); no row is dropped for that."
        )
    by_reason = defaultdict(list)
    for name, reason in unusable.items():
        by_reason[reason].append(repr(name))
    return lines + [f"Left out {listing(names)}: {why}." for why, names in by_reason.items()]


def _response(dataset: Dataset, name: str) -> str:
    answered = dataset.answered(name)
    line = f"Response {name!r}: {count(answered.sum(), 'row')}"
    if series := dataset.series.get(name):
        first, last = series.positions[[0, -1]].tolist()
        line += f" of a series at {count(len(series.positions), 'position')}, {first!r} to {last!r}"
    if not answered.all():
        line += f"; {count((~answered).sum(), 'row')} without it dropped"
    values = dataset.values(name)[answered]
    return line + ("; constant response." if (values == values[0]).all() else ".")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
