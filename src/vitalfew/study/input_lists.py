"""The forms in which users list inputs. Each gives entries that the study's model then checks."""

import re
from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from vitalfew.core.errors import UserError, suggest
from vitalfew.inputs.definition import OWN_DISTRIBUTIONS, Input
from vitalfew.inputs.marginal import scipy_family, shape_names
from vitalfew.inputs.table import LEVEL_SEPARATOR, read_levels, read_value
from vitalfew.study import salib
from vitalfew.study.yaml_files import read_yaml
from vitalfew.tables.limits import MAX_MEGABYTES, check_bytes
from vitalfew.tables.read import as_numbers, naming, read_frame

Entry = dict[str, Any]

_OPTIONS = [field.name for field in fields(Input)]
_NUMBER_COLUMNS = ["lower", "upper", "mean", "sd", "mode"]
_OTHER_HEADINGS = {
    "input": "name",
    "parameter": "name",
    "min": "lower",
    "max": "upper",
    "lower bound": "lower",
    "upper bound": "upper",
    "dist": "distribution",
    "labels": "label",
    "units": "unit",
    "groups": "group",
}
_OTHER_SPELLINGS = {
    "unif": "uniform",
    "logunif": "log-uniform",
    "lognormal": "log-normal",
    "truncated-normal": "normal",
    "weibull": "weibull_min",
    "exponential": "expon",
}
# These are SciPy's when they come with SciPy's parameters, and otherwise ours.
_SHARED_NAMES = {
    "uniform": "uniform",
    "loguniform": "log-uniform",
    "norm": "normal",
    "truncnorm": "normal",
    "lognorm": "log-normal",
    "triang": "triangular",
}


def input_entries(given: Any, folder: Path) -> Any:
    """From a file, a DataFrame, a SALib problem, or inputs by name or in a list."""
    if isinstance(given, str | Path):
        return _read_inputs(folder / Path(given).expanduser())
    if isinstance(given, pd.DataFrame):
        is_named = "name" in map(_heading, given.columns) or given.index.inferred_type != "string"
        return _from_table(given if is_named else given.reset_index(names="name"))
    given = as_plain(given)
    if isinstance(given, dict):
        if salib.is_problem(given):
            return salib.problem_entries(given)
        return [_with_distribution(_inline(name, spec)) for name, spec in given.items()]
    if isinstance(given, list):
        return [_with_distribution(item) if isinstance(item, dict) else item for item in given]
    return given


def as_plain(value: Any) -> Any:
    """With dicts, lists and Python's numbers in place of other mappings, tuples and NumPy's."""
    if isinstance(value, Mapping):
        return {as_plain(key): as_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain(item) for item in value]
    return as_plain(value.tolist()) if hasattr(value, "tolist") else value


def _inline(name: Any, spec: Any) -> Entry:
    """From `[lower, upper]`, options, or a frozen distribution of SciPy."""
    if isinstance(spec, list) and len(spec) == 2:
        spec = {"lower": spec[0], "upper": spec[1]}
    elif hasattr(spec, "dist"):
        keys = [*shape_names(scipy_family(name, spec.dist.name)), "loc", "scale"]
        parameters = as_plain(dict(zip(keys, spec.args, strict=False)) | spec.kwds)
        spec = {"distribution": spec.dist.name, "parameters": parameters or {"loc": 0}}
    if not isinstance(spec, dict):
        raise UserError(f"Input {name!r} needs [lower, upper], or options such as `levels`.")
    return {"name": name} | spec


def _read_inputs(path: Path) -> Any:
    """YAML or JSON, a table with a header, or else a SALib parameter file."""
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        content = read_yaml(path)
        with naming(path):
            if not isinstance(content, dict | list):
                raise UserError("It holds neither inputs nor a SALib problem.")
            return input_entries(content, path.parent)
    with naming(path):
        if path.is_file():
            check_bytes(path.stat().st_size, MAX_MEGABYTES)
            # Whatever is not UTF-8 is for the reader of tables.
            text = path.read_text("utf-8-sig", errors="replace")
            if "\N{REPLACEMENT CHARACTER}" not in text and (rows := salib.parameter_rows(text)):
                return salib.read_parameters(rows)
    frame = read_frame(path)
    if len(frame.columns) >= 3 and all(name.isdecimal() for name in frame.columns):
        frame = frame[~frame.iloc[:, 0].str.startswith("#")]
        frame = as_numbers(frame, list(frame.columns)[1:3])
        with naming(path):
            return salib.read_parameters(frame.to_numpy().tolist())
    frame = as_numbers(frame, [name for name in frame.columns if _heading(name) in _NUMBER_COLUMNS])
    with naming(path):
        return _from_table(frame)


def _heading(column: object) -> str:
    heading = str(column).casefold().replace("_", " ")
    return _OTHER_HEADINGS.get(heading, heading)


def _from_table(frame: pd.DataFrame) -> list[Entry]:
    headings = list(map(_heading, frame.columns))
    if "name" not in headings or len(set(headings)) < len(headings):
        raise UserError("The inputs need a header such as name,lower,upper, each column once.")
    # Other columns are the user's own, but a misspelt one would be lost in silence.
    unused = [name for name in _OPTIONS if name not in headings]
    for heading in headings:
        if heading not in _OPTIONS and get_close_matches(heading, unused, cutoff=0.85):
            raise UserError(f"The inputs have the column {heading!r}. {suggest(heading, unused)}")
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return [_from_cells(dict(zip(headings, as_plain(row), strict=True))) for row in cells]


def _from_cells(row: Entry) -> Entry:
    # R writes NA for an empty cell, but NA may also be a name or a level.
    is_categorical = row.get("distribution") == "categorical" or row.get("levels", "NA") != "NA"
    may_be_na = ["name", "levels", "nominal"] if is_categorical else ["name"]
    entry = {
        key: cell for key, cell in row.items() if cell != "" and (cell != "NA" or key in may_be_na)
    }
    if isinstance(entry.get("levels"), str):
        entry["levels"] = read_levels(entry["levels"])
    if isinstance(nominal := entry.get("nominal"), str):
        entry["nominal"] = read_value(nominal if "levels" in entry else nominal.replace(",", "."))
    if isinstance(entry.get("parameters"), str):
        pairs = [part.partition("=") for part in entry["parameters"].split(LEVEL_SEPARATOR)]
        entry["parameters"] = {key.strip(): value for key, _, value in pairs}
    entry = _with_distribution(entry)
    for key, value in entry.get("parameters", {}).items():
        entry["parameters"][key] = value.replace(",", ".") if isinstance(value, str) else value
    return {key: value for key, value in entry.items() if key in _OPTIONS}


def _with_distribution(entry: Entry) -> Entry:
    """With the distribution under its one name, and SciPy's parameters gathered."""
    implied = "categorical" if "levels" in entry else "uniform"
    written = re.sub("[ _]", "-", str(entry.get("distribution") or implied).lower())
    written = _OTHER_SPELLINGS.get(written, written)
    own = _SHARED_NAMES.get(written, written)
    given = entry.get("parameters") or {}
    if own in OWN_DISTRIBUTIONS and not given:
        has_own_options = not entry.keys().isdisjoint(OWN_DISTRIBUTIONS[own])
        if has_own_options or written not in _SHARED_NAMES:
            return entry | {"distribution": own}
    family = scipy_family(str(entry.get("name")), written.replace("-", "_"))
    shapes = shape_names(family)
    keys = {key: key for key in [*shapes, "loc", "scale"]}
    keys |= {"shape": shapes[0]} if len(shapes) == 1 else {}
    beside = {keys[key]: value for key, value in entry.items() if key in keys}
    parameters = given | beside if isinstance(given, dict) else given
    rest = {key: value for key, value in entry.items() if key not in [*keys, "parameters"]}
    if parameters:
        return rest | {"distribution": family.name, "parameters": parameters}
    return rest | {"distribution": own if own in OWN_DISTRIBUTIONS else family.name}
