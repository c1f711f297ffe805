"""`vitalfew predict`: a finished study's emulators, at the points of a table."""

import sys
from pathlib import Path

import pandas as pd

from vitalfew.api.finished import load
from vitalfew.core.errors import UserError, listing
from vitalfew.gp.model.emulator import Emulator
from vitalfew.runs.alignment import position_text
from vitalfew.tables.columns import typed_like
from vitalfew.tables.read import naming, read_frame
from vitalfew.tables.write import csv_text, write_csv


def predict(folder: Path, points_file: Path, responses: list[str], out: Path | None) -> None:
    """Write the table with the predictions beside it, to `out` or else to standard output."""
    if out and out.exists():
        raise UserError(f"{out} exists. Name a new file for the predictions (--out).")
    study, points = load(folder), read_frame(points_file)
    # By default, a response that has none (such as a constant one) does not hold up the others.
    names = responses or study.emulated or study.responses
    emulators = {name: study.emulator(name) for name in names}
    columns, outside = [], []
    for name, emulator in emulators.items():
        X = _inputs(points, emulator)
        columns.append(_predictions(name, emulator, X))
        outside.append(emulator.outside(X))
    beyond = pd.concat(outside, axis="columns")
    named = ["; ".join(beyond.columns[row].unique()) for row in beyond.to_numpy()]
    added = pd.concat(columns, axis="columns").assign(outside=named)
    # The table may be an earlier output of this command.
    given = points.rename(columns={name: f"{name}_given" for name in added})
    table = pd.concat([given.reset_index(drop=True), added], axis="columns")
    if out:
        write_csv(out, table)
    else:
        sys.stdout.write(csv_text(table))
    if count := sum(map(bool, named)):
        print(
            f"{count} of {len(table)} points lie outside what the study has seen, so their "
            "predictions are guesses. The column `outside` names the inputs.",
            file=sys.stderr,
        )


def _inputs(points: pd.DataFrame, emulator: Emulator) -> pd.DataFrame:
    """Levels stay text. Numbers, truth values and dates are read as in a table to screen."""
    names = emulator.columns.names
    with naming(Path(points.attrs["path"])):
        if missing := [repr(name) for name in names if name not in points]:
            raise UserError(f"It has no column {listing(missing)}.")
        numeric = pd.DataFrame(columns=[name for name in names if name not in emulator.levels])
        numbers = typed_like(points, numeric, points.attrs["decimal"])
    return pd.concat([numbers, points[list(emulator.levels)].reset_index(drop=True)], axis=1)


def _predictions(response: str, emulator: Emulator, X: pd.DataFrame) -> pd.DataFrame:
    names = [response]
    if emulator.positions is not None:
        names = [f"{response}[{position_text(place)}]" for place in emulator.positions]
    values = (*emulator.predict(X, return_std=True), *emulator.interval(X))
    parts = dict(zip(["predicted", "sd", "low", "high"], values, strict=True))
    return pd.DataFrame(
        {
            f"{name}_{part}": value.reshape(len(X), -1)[:, position]
            for position, name in enumerate(names)
            for part, value in parts.items()
        }
    )
