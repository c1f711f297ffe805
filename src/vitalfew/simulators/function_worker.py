"""Calls the user's function, in a process of its own and perhaps in the user's own environment.

It therefore imports nothing of vitalfew. Requests and replies are lines of JSON.
"""

from __future__ import annotations

import importlib.util
import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any


def load(target: str, study_folder: str) -> Callable[..., Any]:
    source, _, name = target.rpartition(":")
    # In place of this file's folder, whose modules would hide the user's.
    sys.path[0] = study_folder
    if source.endswith(".py"):
        file = Path(study_folder, source)
        sys.path.insert(0, str(file.parent))
        spec = importlib.util.spec_from_file_location(file.stem, file)
        assert spec and spec.loader
        module = sys.modules[file.stem] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return getattr(module, name)
    return getattr(importlib.import_module(source), name)


def call(function: Callable[..., Any], inputs: dict[str, Any], seed: Any, as_array: bool) -> Any:
    parameters = inspect.signature(function).parameters
    offered = {"seed": seed} if "seed" in parameters and "seed" not in inputs else {}
    if as_array:
        import numpy as np

        return function(np.array(list(inputs.values())).T, **offered)
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    first = next(iter(parameters.values()))
    if first.name in inputs or first.kind is first.VAR_KEYWORD:
        wanted = {name: value for name, value in inputs.items() if takes_any or name in parameters}
        return function(**wanted, **offered)
    return function(inputs, **offered)


def answer(function: Callable[..., Any], request: dict[str, Any]) -> list[Any]:
    runs = request["runs"]
    if not request["vectorised"]:
        return [plain(call(function, runs[0]["inputs"], runs[0]["seed"], request["as_array"]))]
    import numpy as np

    columns = {name: np.array([run["inputs"][name] for run in runs]) for name in runs[0]["inputs"]}
    returned = call(function, columns, np.array([run["seed"] for run in runs]), request["as_array"])
    named = {name: returned[name] for name in returned} if is_named(returned) else {"y": returned}
    values = [np.asarray(column, dtype=float).reshape(len(runs)) for column in named.values()]
    return [dict(zip(map(str, named), row)) for row in np.transpose(values).tolist()]  # noqa: B905


def is_named(returned: Any) -> bool:
    return isinstance(returned, dict) or hasattr(returned, "columns")


def plain(value: Any) -> Any:
    if hasattr(value, "items"):
        return {str(name): plain(item) for name, item in value.items()}
    return value.item() if getattr(value, "size", 0) == 1 else value


def main() -> None:
    # The function's own printing and reading must not reach these two.
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    function = None
    for line in requests:
        request = json.loads(line)
        os.chdir(request["folder"])
        with Path(request["log"]).open("ab") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        try:
            function = function or load(*sys.argv[1:])
            reply = answer(function, request)
        except Exception:
            traceback.print_exc()
            reply = None
        sys.stdout.flush()
        print(json.dumps(reply, default=repr), file=replies, flush=True)


if __name__ == "__main__":
    main()
