"""What identifies a Python function, so that runs of different versions are never mixed.

A function from a notebook is in no file that could be watched. So its code is digested, with the
user's other functions that it calls and every value that those refer to, each under its name.
A value that the model itself changes as it runs, such as a counter, is its state and no part of it.
"""

import dis
import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd

from vitalfew.core.files import read_json, write_json
from vitalfew.core.seeds import digest

# Bytecode and pickles differ between versions of Python, so each version's parts have own names.
_PYTHON = f" (Python {sys.version_info.major}.{sys.version_info.minor})"
_INSTALLED = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]))
_MOST_KEYS = 100  # a larger dict is data, and is digested whole


class ModelParts:
    def __init__(self, function: Callable[..., Any], store_root: Path) -> None:
        self._function, self._root = function, store_root
        files = store_root.glob("model-state-*.json")
        self._state: set[str] = {name for file in files for name in read_json(file)}
        self.digests = self._digest_now()

    def note_state(self) -> None:
        """Record in the store which values have changed since the start."""
        now = self._digest_now()
        changed = {name.removesuffix(_PYTHON) for name, _ in now.items() ^ self.digests.items()}
        if new := sorted(changed - self._state):
            write_json(self._root / f"model-state-{digest(new)[:12]}.json", new, durable=True)
            self._state.update(new)

    def _digest_now(self) -> dict[str, str]:
        parts = _parts("the model", self._function, set())
        return {name + _PYTHON: _digest(value) for name, value in parts if name not in self._state}


def _is_installed(module: ModuleType | None) -> bool:
    """Whether it is a part of Python or of a package, rather than the user's own code."""
    file = getattr(module, "__file__", None)
    if file is None:
        return module is not None and module.__name__ != "__main__"
    return file.startswith(_INSTALLED) or bool(
        {"site-packages", "dist-packages"} & {*Path(file).parts}
    )


def _parts(name: str, value: Any, seen: set[int]) -> Iterator[tuple[str, Any]]:
    members = _members(name, value)
    if members is None:
        yield name, value
    elif id(value) not in seen:
        seen.add(id(value))
        for member_name, member in members.items():
            yield from _parts(member_name, member, seen)


def _members(name: str, value: Any) -> dict[str, Any] | None:
    """What the value consists of, or None if it is digested whole."""
    if isinstance(value, partial):
        return {name: value.func, f"{name}'s arguments": value.args} | value.keywords
    if isinstance(value, MethodType):
        return {name: value.__func__, f"{name}'s object": value.__self__}
    if isinstance(value, staticmethod | classmethod | property):
        return {name: value.fget if isinstance(value, property) else value.__func__}
    if isinstance(value, cached_property):
        return {name: value.func}
    if isinstance(value, dict) and len(value) <= _MOST_KEYS:
        return {name: repr(list(value))} | {f"{name}[{key!r}]": value[key] for key in value}
    if isinstance(value, list | tuple) and any(map(callable, value)):
        return {name: len(value)} | {f"{name}[{k}]": item for k, item in enumerate(value)}
    if isinstance(value, FunctionType) and _is_own(value.__globals__.get("__name__")):
        return _function_members(name, value)
    if wrapped := getattr(value, "__dict__", {}).get("__wrapped__"):  # cached or compiled
        return {name: wrapped}
    kind = value if isinstance(value, type) else type(value)
    if _is_own(kind.__module__) and hasattr(value, "__dict__"):
        owners = [owner for owner in reversed(kind.__mro__) if _is_own(owner.__module__)]
        return {
            f"{name}.{key}": member
            for owner in [*owners, value]
            for key, member in vars(owner).items()
            if not key.startswith("__") or isinstance(member, FunctionType)
            if not key.startswith("__annotate")  # it refers to the class's line number
        }
    return None


def _function_members(name: str, function: FunctionType) -> dict[str, Any]:
    code = function.__code__
    scope, attributes = function.__globals__, _loaded(code, "LOAD_ATTR", "LOAD_METHOD")
    used = {key: scope[key] for key in _loaded(code, "LOAD_GLOBAL") if key in scope}
    for key, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            used[key] = cell.cell_contents
    members = {
        name: repr(_instructions(code)),
        f"{name}'s defaults": (function.__defaults__, function.__kwdefaults__),
    }
    for key, value in used.items():
        if not isinstance(value, ModuleType):
            members[f"{key} in {name}"] = value
        elif not _is_installed(value):
            members |= {f"{key}.{k}": vars(value)[k] for k in attributes if k in vars(value)}
    return members


def _is_own(module_name: str | None) -> bool:
    return not _is_installed(sys.modules.get(module_name or ""))


def _loaded(code: CodeType, *operations: str) -> list[str]:
    """The names that these operations load, in the code and in the functions defined within it."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = [const for const in code.co_consts if isinstance(const, CodeType)]
    return sorted(names.union(*(_loaded(const, *operations) for const in inner)))


def _instructions(code: Any) -> Any:
    """Without the file's name and the line numbers. A set's order differs between processes."""
    if isinstance(code, CodeType):
        constants = list(map(_instructions, code.co_consts))
        return code.co_code, constants, code.co_names, code.co_varnames
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def _content(value: Any) -> Any:
    """Arrays in Python's own types, since their pickles change with the library's version."""
    if type(value) in (list, tuple):
        return type(value)(map(_content, value))
    if type(value) is dict:
        return {key: _content(item) for key, item in value.items()}
    if isinstance(value, pd.DataFrame | pd.Series):
        table = pd.DataFrame(value)
        parts = [table.columns, table.index, *(column for _, column in table.items())]
        return [_content(part.to_numpy()) for part in parts]
    if type(value) is not np.ndarray and not isinstance(value, np.generic):
        return value
    if value.dtype.hasobject:
        return _content(value.tolist())
    return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()


def _digest(value: Any) -> str:
    try:
        with suppress(RecursionError):  # a list that holds itself can still be pickled
            value = _content(value)
        return joblib.hash(value)
    except Exception:  # a handle, such as an open file, can be known only by its type
        return type(value).__name__
