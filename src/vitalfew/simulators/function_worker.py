"""Calls the user's function, in a process of its own and perhaps in the user's own environment.

It therefore imports nothing of vitalfew. Each request is a line of JSON: the first loads the
function, and the others hold runs. Each reply is a line that starts with its kind.
"""

from __future__ import annotations

import importlib.util
import json
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any


def import_file(name: str, file: Path) -> Any:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(request: dict[str, Any]) -> Callable[..., Any]:
    if "pickled" in request:
        sys.path[:] = request["path"]
        return pickle.loads(bytes.fromhex(request["pickled"]))
    source, _, name = request["target"].rpartition(":")
    # In place of this file's folder, whose modules would hide the user's.
    sys.path[0] = request["study_folder"]
    if source.endswith(".py"):
        file = Path(request["study_folder"], source)
        sys.path.insert(0, str(file.parent))
        return getattr(import_file(file.stem, file), name)
    return getattr(importlib.import_module(source), name)


def main() -> None:
    calls = import_file("vitalfew_function_calls", Path(__file__).with_name("function_calls.py"))
    # The function's own printing and reading must not reach these two.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    caller: Any = None
    for line in requests:
        request = json.loads(line)
        os.chdir(request["directory"])
        with Path(request["log"]).open("ab") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        try:
            if caller is None:
                caller, reply = calls.Caller(load(request), **request["style"]), "done"
            else:
                reply = f"done {caller.answer(request['runs'])}"
        except calls.MismatchError as mismatch:
            reply = f"mismatch {mismatch}"
        except Exception:
            traceback.print_exc()
            reply = "raised"
        sys.stdout.flush()
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
