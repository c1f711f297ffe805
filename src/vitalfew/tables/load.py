"""From a user's files to a dataset, with an account of what was read."""

from dataclasses import replace

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.describe import count, describe_dataset
from vitalfew.core.errors import UserError, listing
from vitalfew.tables.columns import build_dataset, typed_input
from vitalfew.tables.options import TableOptions
from vitalfew.tables.pairing import pair_rows, shared_columns
from vitalfew.tables.read import naming, read_table
from vitalfew.tables.responses import name_and_positions, response_numbers
from vitalfew.tables.table import Table

_MIN_ROWS = 3


def load_table(options: TableOptions) -> tuple[Dataset, list[str]]:
    """The data, and plain lines that say what was read, what was left out and why."""
    table, lines = _read(options)
    answers, exclude = table, options.exclude
    shared = {name: name for name in [*table.names, *table.arrays]}
    if options.responses_path:
        answers, more = _read(replace(options, path=options.responses_path))
        shared, lines = shared_columns(table, answers), lines + more
        exclude = [name for name in exclude if table.find(name) or not answers.find(name)]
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
        # A pattern may cover a response, as in --response out_1 --exclude 'out_*'.
        singly = [found[0] for found in map(table.find, exclude) if len(found) == 1]
        exclude, categorical = table.find_all(exclude), table.find_all(options.categorical)
        blocks = table.find_all([options.blocks] if options.blocks else [])
        if len(blocks) > 1 or taken.intersection(blocks):
            raise UserError("`blocks` must name one column, and not a response.")
        if both := taken & {*categorical, *singly}:
            raise UserError(
                f"{min(both)!r} is a response, so it cannot be excluded or categorical."
            )
        chosen = dict.fromkeys([*(table.find_all(options.inputs) or table.names), *blocks])
        plain = [name for name in table.names if name in chosen and name not in taken]
        parts = [read() for name, read in table.arrays.items() if name in chosen.keys() - taken]
        inputs = pd.concat([table.columns(plain, [*categorical, *blocks]), *parts], axis="columns")
        if inputs.shape[1] == 0:
            raise UserError("It has no column besides the responses. Add or name the inputs.")
        dataset, coded = build_dataset(
            inputs,
            responses,
            series,
            exclude=set(exclude),
            categorical=categorical,
            blocks=blocks[0] if blocks else None,
            decimal=table.decimal,
            failure_codes=options.failure_codes,
            not_failure_codes=options.not_failure_codes,
        )
    offered = dict.fromkeys([*table.names, *table.arrays, *answers.names, *answers.arrays])
    known = {*chosen, *taken, *used, *(shared if answers is not table else ())}
    if unused := [name for name in offered if name not in known]:
        lines.append(f"Not used: {listing(unused)}.")
    return dataset, lines + describe_dataset(dataset) + remarks + coded


def _read(options: TableOptions) -> tuple[Table, list[str]]:
    with naming(options.path):
        table = read_table(options, tidy=True)
        rows, columns = table.frame.shape
        if rows < _MIN_ROWS:
            raise UserError(f"It has {count(rows, 'row')} of data; screening needs {_MIN_ROWS}.")
    size = f"{count(rows, 'row')} and {count(columns + len(table.arrays), 'column')}"
    return table, [f"Read {size} from {options.path.name} ({table.form}).", *table.remarks]


def _series(
    table: Table, patterns: list[str], responses: list[str]
) -> tuple[dict[str, pd.DataFrame], set[str]]:
    """Each series as numbers, and all the columns that they and the other responses take."""
    series = {name: table.arrays[name]() for name in responses if name in table.arrays}
    used = set(responses)
    for pattern in patterns:
        name, _, pattern = ("", "", pattern) if table.find(pattern) else pattern.rpartition("=")
        used.update(columns := table.find_all([pattern]))
        if arrays := [column for column in columns if column in table.arrays]:
            series |= {array: table.arrays[array]() for array in arrays}
            continue
        stem, positions = name_and_positions(pd.Index(columns))
        name = name.strip() or stem
        if name in series or name in responses:
            raise UserError(f"Two responses are called {name!r}. Name the series: NAME={pattern}.")
        order = slice(None) if positions.dtype.kind == "U" else positions.argsort()
        series[name] = response_numbers(table.columns(pd.Index(columns)[order]), table.decimal)[0]
    return series, used


def _likely(answers: Table, shared: dict[str, str], exclude: list[str]) -> list[str]:
    """The columns of a file of responses, but for those that identify rows or repeat inputs."""
    known = {*shared, *(n for name in exclude if not name.isdecimal() for n in answers.find(name))}
    frame = answers.columns(name for name in answers.names if name not in known)
    frame = frame.replace([float("inf"), float("-inf")], float("nan"))
    names = [
        name
        for name in frame.columns
        if frame.shape[1] == 1
        or typed_input(frame[name], answers.decimal, name == answers.names[0]).values is not None
    ]
    names += [name for name in answers.arrays if name not in known]
    if not names:
        raise UserError(
            f"Name a response among its columns: {listing([*answers.names, *answers.arrays])}."
        )
    return names
