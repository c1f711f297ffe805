"""SALib's problems and parameter files, with the meanings that SALib gives them."""

import csv
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vitalfew.core.errors import UserError, suggest
from vitalfew.inputs.definition import OWN_DISTRIBUTIONS

# For each of SALib's distributions: ours, and what its "bounds" mean, in each length allowed.
# As in SALib.util.scale_samples. A peak is given as a share of the width.
_MEANINGS: dict[str, tuple[str, list[tuple[str, ...]]]] = {
    "unif": ("uniform", [("lower", "upper")]),
    "logunif": ("log-uniform", [("lower", "upper")]),
    "norm": ("normal", [("mean", "sd")]),
    "lognorm": ("log-normal", [("mean", "sd")]),
    "truncnorm": ("normal", [("lower", "upper", "mean", "sd")]),
    "triang": ("triangular", [("lower", "upper", "peak"), ("upper", "peak")]),
    "weibull": ("weibull_min", [("c", "scale"), ("c", "scale", "loc")]),
}


def is_problem(given: Mapping[Any, Any]) -> bool:
    """Inline inputs may be called `names` and `bounds` too, but their bounds are not nested."""
    bounds = given.get("bounds")
    is_nested = isinstance(bounds, list) and any(isinstance(item, list) for item in bounds)
    return is_nested or isinstance(given.get("num_vars"), int)


def problem_entries(problem: Mapping[str, Any]) -> list[dict[str, Any]]:
    names = problem.get("names")
    if not isinstance(names, list) or problem.get("num_vars", len(names)) != len(names):
        raise UserError("A SALib problem needs `names`, a list with `num_vars` entries.")
    lists: dict[str, Any] = {
        "bounds": problem.get("bounds"),
        "dists": problem.get("dists") or ["unif"] * len(names),
        "groups": problem.get("groups") or names,
    }
    for key, values in lists.items():
        if not isinstance(values, list) or len(values) != len(names):
            raise UserError(f"The SALib problem has {len(names)} names, and needs as many {key}.")
    entries = [_entry(*row) for row in zip(names, lists["bounds"], lists["dists"], strict=True)]
    if lists["groups"] != names:
        for entry, group in zip(entries, lists["groups"], strict=True):
            entry["group"] = group
    return entries


def parameter_rows(text: str) -> list[list[str]] | None:
    """The cells of a parameter file: each line but comments has a name and then two numbers."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    for separator in ",\t; ":
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            if [(float(first), float(second)) for _, first, second, *_ in rows]:
                return rows
        except ValueError, csv.Error:
            continue
    return None


def read_parameters(rows: list[list[Any]]) -> list[dict[str, Any]]:
    """Rows of name, a, b[, group[, distribution]].

    SALib is handed them in full and comma-separated, since it guesses a file's separator from its
    first kilobyte, and comments or rows of unequal length mislead it.
    """
    from SALib.util import read_param_file

    cells = [[str(cell).strip() for cell in [*row, "", ""][:5]] for row in rows]
    for name, _, _, group, distribution in cells:
        if (group in _MEANINGS or group in OWN_DISTRIBUTIONS) and not distribution:
            raise UserError(
                f"SALib's fourth column is the group, but {name!r} has {group!r} there. "
                "Put NA before it, or give the file a header without a #."
            )
    has_groups = len({row[3] for row in cells}) > 1  # SALib refuses a single group
    with TemporaryDirectory() as folder:
        path = Path(folder, "parameters.csv")
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(
                [name, a, b, (has_groups and group) or "NA", distribution or "unif"]
                for name, a, b, group, distribution in cells
            )
        try:
            problem = read_param_file(path, delimiter=",")
        except (ValueError, csv.Error) as error:
            raise UserError(f"SALib cannot read it: {error}") from error
    return problem_entries(problem)


def _entry(name: Any, numbers: Any, code: Any) -> dict[str, Any]:
    if str(code) not in _MEANINGS:
        raise UserError(f"{name!r} has the distribution {code!r}. {suggest(str(code), _MEANINGS)}")
    distribution, forms = _MEANINGS[code]
    is_numeric = isinstance(numbers, list) and all(isinstance(x, int | float) for x in numbers)
    keys = next((form for form in forms if is_numeric and len(form) == len(numbers)), None)
    if keys is None:
        needed = ", ".join(forms[0])
        raise UserError(f"{name!r} ({code}) needs the numbers [{needed}], not {numbers}.")
    options: dict[str, Any] = dict(zip(keys, numbers, strict=True))
    if code == "truncnorm":
        options = {key: x for key, x in options.items() if abs(x) != float("inf")}
    if code == "triang":
        lower, peak = options.setdefault("lower", 0), options.pop("peak")
        options["mode"] = lower + peak * (options["upper"] - lower)
    if code == "weibull":
        options = {"parameters": options}
    return {"name": name, "distribution": distribution, **options}
