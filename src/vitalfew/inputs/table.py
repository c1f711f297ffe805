"""Inputs as a table, in the form that a study reads back."""

import pandas as pd

from vitalfew.inputs.definition import Input

# Separates the levels, or the parameters, in one cell.
LEVEL_SEPARATOR = "|"


def inputs_table(inputs: list[Input]) -> pd.DataFrame:
    """Columns that no input uses are left out."""
    table = pd.DataFrame([vars(spec) for spec in inputs], dtype=object)
    table["levels"] = [LEVEL_SEPARATOR.join(spec.level_names) or None for spec in inputs]
    table["parameters"] = [
        LEVEL_SEPARATOR.join(f"{key}={value}" for key, value in (spec.parameters or {}).items())
        or None
        for spec in inputs
    ]
    first = ["name", "lower", "upper"]
    return table[first].join(table.drop(columns=first).dropna(axis="columns", how="all"))
