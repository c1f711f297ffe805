"""From a user's files to a dataset, with an account of what was read."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError, listing
from vitalfew.tables.columns import build_dataset
from vitalfew.tables.options import TableOptions
from vitalfew.tables.pairing import pair_rows, shared_columns
from vitalfew.tables.read import Table, naming, read_table

_MIN_ROWS = 3


def load_table(options: TableOptions) -> tuple[Dataset, list[str]]:
    """The data, and plain lines that say what was read, what was left out and why."""
    table, lines = _read(options.path, options)
    exclude = options.exclude
    if options.responses_path is None:
        with naming(options.path):
            if not options.responses:
                raise UserError(f"Name a response among its columns: {listing(table.names)}.")
            names = _find(table, options.responses)
            responses, remarks = _responses(table, names)
    else:
        answers, more = _read(options.responses_path, options)
        shared = shared_columns(table, answers)
        exclude = [name for name in exclude if table.find(name) or not answers.find(name)]
        with naming(options.responses_path):
            chosen = _find(answers, options.responses) or _likely(answers, shared, options.exclude)
            responses, remarks = _responses(answers, chosen)
            keys = {ours: theirs for theirs, ours in shared.items() if theirs not in chosen}
            rows, pairing = pair_rows(table, answers, keys)
        responses = responses.set_axis(answers.frame.index).reindex(rows).reset_index(drop=True)
        if not answers.headed:
            responses = responses.add_prefix("response ")
        names = [shared[name] for name in chosen if name in shared]
        lines += [*more, pairing]
        if unused := [n for n in answers.names if n not in chosen and n not in shared]:
            lines.append(f"Not used from {options.responses_path.name}: {listing(unused)}.")
    with naming(options.path):
        exclude, categorical = _find(table, exclude), _find(table, options.categorical)
        if both := [name for name in names if name in exclude + categorical]:
            raise UserError(f"{both[0]!r} is a response, so it cannot be excluded or categorical.")
        inputs = table.with_plain_numbers(categorical).drop(columns=names)
        if inputs.shape[1] == 0:
            raise UserError("It has no column besides the responses. Add the inputs.")
        typed, coded = build_dataset(
            inputs, pd.DataFrame(), exclude=exclude, categorical=categorical, decimal=table.decimal
        )
    dataset = Dataset(typed.inputs, responses, typed.left_out)
    return dataset, lines + _describe(dataset) + remarks + coded


def _read(path: Path, options: TableOptions) -> tuple[Table, list[str]]:
    with naming(path):
        table = read_table(
            path, options.header_row, options.decimal, options.sheet, options.encoding, tidy=True
        )
        rows, columns = table.frame.shape
        if rows < _MIN_ROWS:
            raise UserError(f"It has {_count(rows, 'row')} of data; screening needs {_MIN_ROWS}.")
    size = f"{_count(rows, 'row')} and {_count(columns, 'column')}"
    return table, [f"Read {size} from {path.name} ({table.form}).", *table.remarks]


def _find(table: Table, wanted: list[str]) -> list[str]:
    names = []
    for spelling in wanted:
        if (name := table.find(spelling)) is None:
            raise UserError(table.missing(spelling))
        names.append(name)
    return list(dict.fromkeys(names))


def _responses(table: Table, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    dataset, remarks = build_dataset(pd.DataFrame(), table.frame[names], decimal=table.decimal)
    return dataset.responses, remarks


def _likely(answers: Table, shared: dict[str, str], exclude: list[str]) -> list[str]:
    """The columns of a file of responses, but for those that identify rows or repeat inputs."""
    excluded = {answers.find(name) for name in exclude if not name.isdecimal()}
    names = [name for name in answers.names if name not in shared and name not in excluded]
    if len(names) > 1:
        typed, _ = build_dataset(answers.frame[names], pd.DataFrame(), decimal=answers.decimal)
        names = [name for name in names if name not in typed.left_out]
    if not names:
        raise UserError("None of its columns is plainly a response. Name one with --response.")
    return names


def _describe(dataset: Dataset) -> list[str]:
    lines = []
    for name, column in dataset.responses.items():
        line = f"Response {name!r}: {_count(column.count(), 'row')}"
        if dropped := column.isna().sum():
            line += f"; {_count(dropped, 'row')} without it dropped"
        lines.append(line + ("; constant response." if column.nunique() == 1 else "."))
    unusable = dataset.unusable(dataset.responses.notna().any(axis="columns").to_numpy())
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
            f"Values are missing in {_count((gaps > 0).sum(), 'input')}, most in "
            f"{gaps.idxmax()!r} ({max(gaps.max(), 0.01):.0%}); no row is dropped for that."
        )
    by_reason = defaultdict(list)
    for name, note in unusable.items():
        by_reason[note.removeprefix("left out: ")].append(repr(name))
    return lines + [f"Left out {listing(names)}: {why}." for why, names in by_reason.items()]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
