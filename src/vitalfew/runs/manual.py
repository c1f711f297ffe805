"""A simulator that the user runs by hand: a CSV file goes out for each batch, and comes back."""

from pathlib import Path

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, WaitingForUser, listing
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.runs.existing import read_points
from vitalfew.runs.store import Attempt, Store
from vitalfew.simulators.protocol import Outcome, Run
from vitalfew.tables.read import as_numbers, read_frame
from vitalfew.tables.write import write_csv

# Spreadsheets round what they save: to this share of the value, or of the input's range.
_ROUNDING = 0.005


def request_runs(
    store: Store, batch: str, out: Path, inputs: list[Input], responses: list[str]
) -> None:
    """Returns only if the user has answered every run of the batch."""
    runs = store.planned_runs(batch)
    open_rows = [row for row in runs if not store.attempts(batch, row)]
    if not open_rows:
        return
    sheet, responses = _sheet(store, batch, out), responses or ["y"]
    if not sheet.exists():
        table = pd.DataFrame([run.inputs for run in runs.values()])
        table.insert(0, _counter(inputs, responses), list(runs))
        write_csv(sheet, table.assign(**dict.fromkeys(responses, "")))
    raise WaitingForUser(
        f"{len(open_rows)} runs are waiting in {sheet.absolute()}\n"
        f"Make each run and fill in {listing(responses)}; write `failed` for a run that gave no "
        "result. Save the file under the same name, then run the same command again."
    )


def collect_responses(store: Store, out: Path, inputs: list[Input], responses: list[str]) -> int:
    """Store what the user has filled in. Returns how many values were ever corrected."""
    corrections = 0
    for batch in store.batch_sizes():
        runs, sheet = store.planned_runs(batch), _sheet(store, batch, out)
        answers = _read_sheet(sheet, runs, inputs, responses or ["y"]) if sheet.exists() else {}
        for row, run in runs.items():
            made = store.attempts(batch, row)
            if row in answers and not (made and made[-1].outcome == answers[row]):
                made.append(Attempt(batch, row, len(made) + 1, run, answers[row]))
                store.add_attempt(made[-1])
            corrections += len(made[1:])
    return corrections


def _read_sheet(
    sheet: Path, runs: dict[int, Run], inputs: list[Input], responses: list[str]
) -> dict[int, Outcome]:
    text, counter = read_frame(sheet, header_row=1), _counter(inputs, responses)
    numbers = as_numbers(text, [counter, *responses])
    rows = numbers[counter]
    if (stray := ~rows.isin(runs) | rows.duplicated()).any():
        raise UserError(f"{sheet}: row {stray.idxmax()} has an unknown or repeated {counter!r}.")
    _check_inputs_kept(sheet, read_points(text, inputs), [runs[row] for row in rows], inputs)
    written = text.set_axis(numbers.columns, axis="columns")[responses] != ""
    answers = {}
    for line in text.index[written.all(axis="columns") | _says_failed(written, numbers)]:
        values = numbers.loc[line, responses].items()
        found = {str(name): float(value) if np.isfinite(value) else None for name, value in values}
        answers[int(rows[line])] = Outcome(found).judged_by(responses)
    return answers


def _says_failed(written: pd.DataFrame, numbers: pd.DataFrame) -> pd.Series:
    """One `failed` speaks for the empty cells beside it."""
    return written.any(axis="columns") & numbers[written.columns].isna().all(axis="columns")


def _check_inputs_kept(
    sheet: Path, points: pd.DataFrame, runs: list[Run], inputs: list[Input]
) -> None:
    """Catches a file in which one column alone was sorted, or another batch's file."""
    planned = Space(inputs).from_rows([[run.inputs[spec.name] for spec in inputs] for run in runs])
    for spec in inputs:
        found, expected = points[spec.name].to_numpy(), planned[spec.name].to_numpy()
        if spec.levels:
            differs = found != expected
        else:
            width = 0 if spec.lower is None or spec.upper is None else spec.upper - spec.lower
            differs = ~np.isclose(found, expected, _ROUNDING, _ROUNDING * (spec.sd or width))
        if differs.any():
            first = int(differs.argmax())
            raise UserError(
                f"{sheet}: in row {points.index[first]}, {spec.name!r} was planned as "
                f"{expected[first]}. Restore it: only the responses may change."
            )


def _sheet(store: Store, batch: str, out: Path) -> Path:
    version = "" if store.path.name == "1" else f"-version-{store.path.name}"
    return out / "manual" / f"{batch}{version}.csv"


def _counter(inputs: list[Input], responses: list[str]) -> str:
    taken = {name.casefold() for name in [*responses, *(spec.name for spec in inputs)]}
    return "run number" if "run" in taken else "run"
