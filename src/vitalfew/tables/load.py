"""From a user's files to a dataset, with an account of what was read."""

from dataclasses import replace
from itertools import filterfalse

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.describe import count, describe_dataset
from vitalfew.core.errors import UserError, listing
from vitalfew.core.responses import name_and_positions
from vitalfew.tables.columns import build_dataset, response_numbers
from vitalfew.tables.options import TableOptions
from vitalfew.tables.pairing import pair_rows, shared_columns
from vitalfew.tables.read import naming, read_table
from vitalfew.tables.study_runs import inputs_of_study
from vitalfew.tables.table import Table

_MIN_ROWS = 3


def load_table(options: TableOptions) -> tuple[Dataset, list[str]]:
    """The data, and plain lines that say what was read, what was left out and why."""
    table, lines = _read(options)
    answers, shared = table, {name: name for name in table.names}
    if options.responses_path:
        answers, more = _read(replace(options, path=options.responses_path))
        shared, lines = shared_columns(table, answers), lines + more
    with naming(options.responses_path or options.path):
        names = answers.find_all(options.responses)
        if not (names or options.series):
            names = _likely(answers, shared, options.exclude)
        series, used = _series(answers, options.series, names)
        scalars = answers.columns(name for name in names if name not in series)
        responses, remarks = response_numbers(scalars, answers.decimal)
        if answers is not table:
            keys = {ours: theirs for theirs, ours in shared.items() if theirs not in used}
            rows, pairing = pair_rows(table, answers, keys)
            responses = responses.reindex(rows).add_prefix("" if answers.headed else "response ")
            series = {name: frame.reindex(rows) for name, frame in series.items()}
            lines.append(pairing)
    taken = {shared[name] for name in used if name in shared}
    with naming(options.path):
        exclude = [name for name in options.exclude if table.find(name) or not answers.find(name)]
        categorical = table.find_all(options.categorical)
        blocks = table.find_all([options.blocks] if options.blocks else [])[:1]
        # A pattern may cover a response, as in --response out_1 --exclude 'out_*'.
        singly = [found[0] for found in map(table.find, exclude) if len(found) == 1]
        if both := taken & {*categorical, *blocks, *singly}:
            raise UserError(f"{min(both)!r} is a response, so it can have no other role.")
        inputs = table.find_all(options.inputs)
        if not inputs and (found := inputs_of_study(table.names, options.path)):
            inputs = [*found[0], *categorical]
            lines.append(found[1])
        chosen = {*(inputs or table.frame.columns), *blocks} - taken
        if not chosen:
            raise UserError("It has no column besides the responses. Add or name the inputs.")
        plain = [name for name in table.frame.columns if name in chosen]
        parts = [table.columns(plain, keep_text=[*categorical, *blocks])]
        parts += [read() for name, read in table.arrays.items() if name in chosen]
        dataset, coded = build_dataset(
            pd.concat(parts, axis="columns"),
            responses,
            series,
            exclude=set(table.find_all(exclude)),
            categorical=categorical,
            blocks=blocks[0] if blocks else None,
            decimal=table.decimal,
            failure_codes=options.failure_codes,
            not_failure_codes=options.not_failure_codes,
        )
    unused = [name for name in table.names if name not in chosen and name not in taken]
    if unused := unused + [n for n in answers.names if n not in used and n not in shared]:
        lines.append(f"Not used: {listing(unused)}.")
    return dataset, lines + describe_dataset(dataset) + remarks + coded


def _read(options: TableOptions) -> tuple[Table, list[str]]:
    with naming(options.path):
        table = read_table(options, tidy=True)
        if (rows := len(table.frame)) < _MIN_ROWS:
            raise UserError(f"It has {count(rows, 'row')} of data; screening needs {_MIN_ROWS}.")
    size = f"{count(rows, 'row')} and {count(len(table.names), 'column')}"
    return table, [f"Read {size} from {options.path.name} ({table.form}).", *table.remarks]


def _series(
    table: Table, patterns: list[str], responses: list[str]
) -> tuple[dict[str, pd.DataFrame], set[str]]:
    """Each series as numbers, and all the columns that they and the other responses take."""
    series, used = {}, set(responses)
    for pattern in patterns:
        name, _, pattern = ("", "", pattern) if table.find(pattern) else pattern.rpartition("=")
        used.update(columns := table.find_all([pattern]))
        if table.arrays.keys() & columns:
            continue
        stem, positions = name_and_positions(pd.Index(columns))
        name = name.strip() or stem
        if name in series or name in responses:
            raise UserError(f"Two responses are called {name!r}. Name the series: NAME={pattern}.")
        order = slice(None) if positions.dtype.kind == "U" else positions.argsort()
        series[name] = response_numbers(table.columns(pd.Index(columns)[order]), table.decimal)[0]
    return series | {name: read() for name, read in table.arrays.items() if name in used}, used


def _likely(answers: Table, shared: dict[str, str], exclude: list[str]) -> list[str]:
    """The columns of a file of responses, but for those that identify rows or repeat inputs."""
    known = {*shared, *(n for name in exclude if not name.isdecimal() for n in answers.find(name))}
    names = [name for name in answers.names if name not in known]
    if not (names := names if len(names) == 1 else list(filterfalse(answers.is_unusable, names))):
        raise UserError(f"Name a response among its columns: {listing(answers.names)}.")
    return names
