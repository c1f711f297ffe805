"""How a user's function receives its inputs, and how what it returns becomes JSON.

The worker loads this file in the user's own environment, so it imports nothing of vitalfew.
"""

from __future__ import annotations

import dataclasses
import dis
import inspect
import json
import random
import re
import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any

COORDINATE_NAMES = ("positions", "time", "times", "Time", "t")
_NEARLY_THE_SAME = 0.85
# With as many runs as positions, a list of coordinates differs from a response in that it rises.
_MOST_RISING_BY_CHANCE = 6


class MismatchError(Exception):
    """An input would not reach the function. The message is for the user."""


class Caller:
    def __init__(
        self, function: Callable[..., Any], names: list[str], as_array: bool, vectorised: bool
    ) -> None:
        self._function, self._as_array, self._vectorised = function, as_array, vectorised
        try:
            parameters = dict(_signature(function).parameters)
        except ValueError:  # a compiled function may declare none
            parameters = {}
        self._takes_seed = "seed" in parameters and "seed" not in names
        if self._takes_seed:
            del parameters["seed"]
        self._by_keyword = not as_array and _takes_keywords(parameters, names)
        if self._by_keyword:
            _check_parameters(parameters, names)
        elif parameters and not as_array:
            _check_lookups(function, next(iter(parameters)), names)

    def answer(self, runs: list[dict[str, Any]]) -> str:
        """A JSON list, with an output for each run."""
        _seed_global_generators(runs[0]["seed"])
        if not self._vectorised:
            return json.dumps([_plain(self._call(dict(runs[0]["inputs"]), runs[0]["seed"]))])
        import numpy as np

        names = runs[0]["inputs"]
        columns = {name: np.array([run["inputs"][name] for run in runs]) for name in names}
        returned = self._call(columns, np.array([run["seed"] for run in runs]))
        return json.dumps(_by_run(returned, len(runs)))

    def _call(self, inputs: dict[str, Any], seed: Any) -> Any:
        offered = {"seed": seed} if self._takes_seed else {}
        if self._as_array:
            import numpy as np

            return self._function(np.array(list(inputs.values())).T, **offered)
        if self._by_keyword:
            return self._function(**inputs, **offered)
        return self._function(inputs, **offered)


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    """Without evaluating annotations, which may name what only a type checker imports."""
    if sys.version_info < (3, 14):
        return inspect.signature(function)
    from annotationlib import Format

    return inspect.signature(function, annotation_format=Format.STRING)


def _takes_keywords(parameters: dict[str, inspect.Parameter], names: list[str]) -> bool:
    """Or else its first parameter takes a dict of all the inputs."""
    kinds = [parameter.kind for parameter in parameters.values()]
    required = [name for name, parameter in parameters.items() if _is_required(parameter)]
    return (
        not parameters.keys().isdisjoint(names)
        or kinds[:1] == [inspect.Parameter.VAR_KEYWORD]
        or len(required) > 1
        or (not required and any(_misspelling(name, names) for name in parameters))
    )


def _check_parameters(parameters: dict[str, inspect.Parameter], names: list[str]) -> None:
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    given = set(names)
    unfilled = [n for n, p in parameters.items() if n not in given and not _is_variadic(p)]
    homeless = [name for name in names if name not in parameters]
    for parameter in unfilled:
        if name := _misspelling(parameter, homeless):
            raise MismatchError(
                f"The function has no parameter for the input {name!r}. Did you mean {parameter!r}?"
            )
    if homeless and not takes_any:
        nearest = get_close_matches(homeless[0], unfilled, n=1, cutoff=0.5)
        raise MismatchError(
            f"The function has no parameter for the input {homeless[0]!r}. "
            + (f"Did you mean {nearest[0]!r}? " if nearest else "")
            + "If it ignores some inputs on purpose, end its parameters with `**others`."
        )
    for parameter in unfilled:
        if _is_required(parameters[parameter]):
            raise MismatchError(f"The function needs {parameter!r}, which is no input.")


def _check_lookups(function: Callable[..., Any], parameter: str, names: list[str]) -> None:
    """`x.get("depth", 5.0)` would hide the input `Depth`, as a parameter's default would."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return
    words = [instruction.argval for instruction in dis.get_instructions(code)]
    unread = [name for name in names if name not in code.co_consts]
    for owner, method, key in zip(words, words[1:], words[2:]):
        # From Python 3.13, one instruction may name two variables.
        owner = owner[-1] if isinstance(owner, tuple) and owner else owner
        is_lookup = (owner, method) == (parameter, "get") and isinstance(key, str)
        if is_lookup and key not in names and (name := _misspelling(key, unread)):
            raise MismatchError(
                f"The function never reads the input {name!r}. Did you mean {key!r}?"
            )


def _misspelling(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is a slip for. Names with other digits are other names."""
    digits = re.findall(r"\d+", word)
    alike = {name.casefold(): name for name in names if re.findall(r"\d+", name) == digits}
    nearest = get_close_matches(word.casefold(), alike, n=1, cutoff=_NEARLY_THE_SAME)
    return alike[nearest[0]] if nearest else None


def _is_variadic(parameter: inspect.Parameter) -> bool:
    return parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and not _is_variadic(parameter)


def _seed_global_generators(seed: int) -> None:
    """So that a run's draws do not depend on which runs its process made before."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def _by_run(returned: Any, runs: int) -> list[Any]:
    """A vectorised function's arrays have a row for each run. Text and coordinates are shared."""
    if not (isinstance(returned, dict) or hasattr(returned, "columns")):
        rows = _plain(_without_index(returned))
        if isinstance(rows, list) and len(rows) == runs:
            return rows
        if runs == 1 or rows is None or isinstance(rows, str):
            return [rows] * runs
        raise ValueError(f"a vectorised function must return a row for each of its {runs} runs")
    import numpy as np

    values = {str(name): _without_index(returned[name]) for name in returned}
    lengths = {size for value in values.values() for size in np.shape(value)[1:] if size > 1}
    parts = {}
    for name, value in values.items():
        is_axis = (
            np.ndim(value) == 1 and len(value) in lengths and list(value) == sorted(set(value))
        )
        is_clear = name in COORDINATE_NAMES or runs > _MOST_RISING_BY_CHANCE
        is_shared = is_axis and (is_clear or len(value) != runs)
        parts[name] = [_plain(value)] * runs if is_shared else _by_run(value, runs)
    return [{name: part[run] for name, part in parts.items()} for run in range(runs)]


def _without_index(value: Any) -> Any:
    return value.to_numpy() if hasattr(value, "to_numpy") and hasattr(value, "dtype") else value


def _plain(value: Any) -> Any:
    """JSON values. An index of numbers or dates, from pandas or xarray, becomes coordinates."""
    if value is None or type(value) in (float, int, bool, str):
        return value
    if hasattr(value, "to_series") and len(getattr(value, "dims", ())) == 1:
        value = value.to_series()
    if hasattr(value, "index") and hasattr(value, "dtype") and value.index.dtype.kind in "iufmM":
        index = value.index
        if index.tolist() == list(range(len(index))):  # mere row numbers
            return _plain(value.tolist())
        index = index.total_seconds() if index.dtype.kind == "m" else index
        return {"positions": _plain(index.tolist()), "values": _plain(value.tolist())}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "items"):
        return {str(name): _plain(item) for name, item in value.items()}
    if hasattr(value, "to_numpy") or hasattr(value, "tolist"):
        array = value if hasattr(value, "tolist") else value.to_numpy()
        value = array.tolist()
    if isinstance(value, (list, tuple, range)):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, (bool, int, str)):
        return value
    return float(value) if isinstance(value, Real) else str(value)
