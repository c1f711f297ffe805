"""Inputs as a table, in the form that a study reads back."""

import re

import pandas as pd

from vitalfew.inputs.definition import Input, Value

# Separates the levels, or the parameters, in one cell.
LEVEL_SEPARATOR = "|"
_QUOTED = r'"(?:[^"]|"")*"'


def inputs_table(inputs: list[Input]) -> pd.DataFrame:
    """Columns that no input uses are left out."""
    table = pd.DataFrame([vars(spec) for spec in inputs], dtype=object)
    table["levels"] = [_levels_cell(spec) for spec in inputs]
    table["nominal"] = pd.Series([_quoted(spec.nominal) for spec in inputs], dtype=object)
    table["parameters"] = [
        LEVEL_SEPARATOR.join(f"{key}={value}" for key, value in (spec.parameters or {}).items())
        or None
        for spec in inputs
    ]
    first = ["name", "lower", "upper"]
    return table[first].join(table.drop(columns=first).dropna(axis="columns", how="all"))


def read_levels(cell: str) -> list[Value]:
    parts = re.findall(rf"(\s*{_QUOTED}\s*|[^|]*)\|", cell + LEVEL_SEPARATOR)
    return [read_value(part.strip()) for part in parts]


def read_value(text: str) -> Value:
    """As YAML would have it, except that a label such as 007 stays text. So does what is quoted."""
    if re.fullmatch(_QUOTED, text):
        return text[1:-1].replace('""', '"')
    if re.fullmatch(r"-?(0|[1-9]\d*)", text):
        return int(text)
    if re.fullmatch(r"-?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text):
        return float(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _levels_cell(spec: Input) -> str | None:
    levels = zip(spec.levels or [], spec.level_names, strict=True)
    texts = [str(_quoted(level)) if isinstance(level, str) else name for level, name in levels]
    return LEVEL_SEPARATOR.join(texts) or None


def _quoted(value: Value | None) -> Value | None:
    """Text gets quotes where it would otherwise be read back as something else."""
    if not isinstance(value, str):
        return value
    is_plain = value not in ("", "NA") and value[0] != '"' and read_levels(value) == [value]
    return value if is_plain else '"' + value.replace('"', '""') + '"'
