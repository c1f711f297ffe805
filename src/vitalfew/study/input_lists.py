"""The forms in which users list inputs. Each gives entries that the study's model then checks."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError, suggest
from vitalfew.inputs.definition import Input, Value
from vitalfew.simulators.builtin import BUILTINS

Entry = dict[str, Any]
LEVEL_SEPARATOR = "|"

_NUMBER_COLUMNS = ["lower", "upper", "mean", "sd", "mode"]
_OTHER_HEADINGS = {
    "input": "name",
    "parameter": "name",
    "min": "lower",
    "max": "upper",
    "lower bound": "lower",
    "upper bound": "upper",
    "dist": "distribution",
}
_SALIB_DISTRIBUTIONS = {
    "unif": "uniform",
    "logunif": "log-uniform",
    "norm": "normal",
    "lognorm": "log-normal",
    "triang": "triangular",
}
_OTHER_SPELLINGS = _SALIB_DISTRIBUTIONS | {"loguniform": "log-uniform", "lognormal": "log-normal"}


def builtin_inputs(name: str) -> list[Entry]:
    count = BUILTINS[name].n_inputs if name in BUILTINS else 0
    return [{"name": f"x{number}", "lower": 0, "upper": 1} for number in range(1, count + 1)]


def inline_inputs(given: dict[Any, Any]) -> list[Entry]:
    """`name: [lower, upper]`, or `name: {distribution: ..., ...}`."""
    entries = []
    for name, spec in given.items():
        if isinstance(spec, list) and len(spec) == 2:
            spec = {"lower": spec[0], "upper": spec[1]}
        if not isinstance(spec, dict):
            raise UserError(f"Input {name!r} needs [lower, upper], or options such as `levels`.")
        entries.append(_with_distribution({"name": name} | spec))
    return entries


def read_inputs(path: Path) -> list[Entry]:
    """A table with a header, or else a SALib parameter file."""
    from vitalfew.tables.read import as_numbers, read_frame

    frame = read_frame(path)
    if all(name.isdecimal() for name in frame.columns):
        return _from_salib(path, as_numbers(frame, list(frame.columns)[1:3]).to_numpy().tolist())
    headings = [name.casefold().replace("_", " ") for name in frame.columns]
    frame.columns = [_OTHER_HEADINGS.get(heading, heading) for heading in headings]
    if "name" not in frame or frame.columns.has_duplicates:
        raise UserError(f"{path} needs a header such as name,lower,upper, with each column once.")
    known = [field.name for field in fields(Input)]
    _refuse_misspelt(path, list(frame.columns), known)
    frame = as_numbers(frame, [name for name in _NUMBER_COLUMNS if name in frame])
    rows = frame[[name for name in known if name in frame]].to_dict("records")
    return [_from_cells(row) for row in rows]


def _from_cells(row: dict[Any, Any]) -> Entry:
    entry = {column: cell for column, cell in row.items() if cell != "" and cell == cell}
    if "levels" in entry:
        names = [name.strip() for name in entry["levels"].split(LEVEL_SEPARATOR)]
        entry["levels"] = [_typed(name) for name in names]
    if "nominal" in entry:
        number = entry["nominal"] if "levels" in entry else entry["nominal"].replace(",", ".")
        entry["nominal"] = _typed(number)
    return _with_distribution(entry)


def _typed(text: str) -> Value:
    """As YAML would have it, except that a label such as 007 stays text."""
    if re.fullmatch(r"-?(0|[1-9]\d*)", text):
        return int(text)
    if re.fullmatch(r"-?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text):
        return float(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _with_distribution(entry: Entry) -> Entry:
    implied = "categorical" if "levels" in entry else "uniform"
    written = re.sub("[ _]", "-", str(entry.get("distribution", implied)).lower())
    return entry | {"distribution": _OTHER_SPELLINGS.get(written, written)}


def _refuse_misspelt(path: Path, headings: list[str], known: list[str]) -> None:
    """Other columns, such as units, are the user's own. A misspelt one would be lost in silence."""
    from difflib import get_close_matches

    unused = [name for name in known if name not in headings]
    for heading in set(headings) - set(known):
        if get_close_matches(heading, unused, cutoff=0.85):
            raise UserError(f"{path} has the column {heading!r}. {suggest(heading, unused)}")


def _from_salib(path: Path, rows: list[list[Any]]) -> list[Entry]:
    """name, a, b[, group[, distribution]]. Groups are ignored: each input is judged alone."""
    entries = []
    for name, a, b, *rest in (row + [None] * (3 - len(row)) for row in rows):
        if name.startswith("#"):
            continue
        if rest[:1] and rest[0] in _SALIB_DISTRIBUTIONS and not any(rest[1:]):
            raise UserError(
                f"{path}: SALib's fourth column is the group, but {name!r} has {rest[0]!r} there. "
                "Put NA before it."
            )
        code = rest[1] if len(rest) > 1 and rest[1] else "unif"
        if code not in _SALIB_DISTRIBUTIONS:
            raise UserError(
                f"{path}: {name!r} has the distribution {code!r}. "
                f"{suggest(code, _SALIB_DISTRIBUTIONS)}"
            )
        parameters = {"mean": a, "sd": b} if code.endswith("norm") else {"lower": a, "upper": b}
        if code == "triang":  # the upper end, and the peak as a share of the width
            parameters = {"lower": 0, "upper": a, "mode": a * b}
        entries.append({"name": name, "distribution": _SALIB_DISTRIBUTIONS[code], **parameters})
    return entries
