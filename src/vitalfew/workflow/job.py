"""Runs a script's `main` as a workflow job: python -P job.py SCRIPT LOG --parameter VALUE ...

A job's environment holds only its own dependencies, so this file loads the library that it is
part of. Nothing else of the controller's Python becomes visible to the job or to a simulator.
"""

import argparse
import gc
import importlib.util
import json
import runpy
import sys
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints


def load_library() -> None:
    entry = Path(__file__).parents[1] / "__init__.py"
    spec = importlib.util.spec_from_file_location("vitalfew", entry)
    assert spec and spec.loader
    sys.modules["vitalfew"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["vitalfew"])


def run_script(script: str, log: Path, flags: list[str]) -> None:
    """Each parameter of `main` is a flag: text or a path as it is, all else as JSON or @FILE."""
    from vitalfew.core.errors import UserError
    from vitalfew.core.files import as_type, read_json
    from vitalfew.workflow.job_errors import clear_error, save_error

    def from_json(kind: Any, text: str) -> Any:
        return as_type(kind, read_json(Path(text[1:])) if text[0] == "@" else json.loads(text))

    clear_error(log)
    # Imports make many objects and no garbage; collecting meanwhile costs a third of a short job.
    gc.disable()
    main = runpy.run_path(script)["main"]
    parser = argparse.ArgumentParser(script)
    for name, kind in get_type_hints(main).items():
        if kind == list[Path]:
            parser.add_argument(f"--{name}", nargs="*", type=Path)
        elif kind in (Path, Path | None):
            parser.add_argument(f"--{name}", nargs="?", type=Path)
        elif kind in (str, int):
            parser.add_argument(f"--{name}", type=kind)
        elif name != "return":
            parser.add_argument(f"--{name}", type=partial(from_json, kind))
    arguments = vars(parser.parse_args(flags))
    gc.freeze()
    gc.enable()
    try:
        main(**arguments)
    except UserError as error:
        save_error(log, error)
        sys.exit(f"{error.label}: {error}")


# A job's spawned processes load this file under the second name.
if __name__ in ("__main__", "__mp_main__"):
    load_library()
if __name__ == "__main__":
    run_script(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
