"""From the arguments of `vitalfew.run` to the study that a file would describe."""

import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError, suggest
from vitalfew.methods import METHODS
from vitalfew.simulators.options import KINDS, SimulatorOptions
from vitalfew.study.load import parse_study
from vitalfew.study.model import Study

NO_FILE = "python:"  # starts `simulator.python` for a function that no file stands for
_OF_THE_STUDY = ["constraints", "mixtures", "correlations", "design"]
_OF_COMMANDS = ["templates", "outputs"]
_OF_JOBS = ["runs_per_job", "resources", "envmodules", "conda"]


def study_from(
    model: Callable[..., Any] | str,
    options: dict[str, Any],
    given: dict[str, Any],
    *,
    is_kept: bool,
) -> Study:
    """`given` holds `inputs`, `seed` and `out`, and `options` all the other keywords."""
    if isinstance(model, str):
        folder, target = Path(), model
    elif callable(model):
        # Where no run is kept, an edit of the model's file need not stop the study.
        folder, target = (is_kept and _file_of(model)) or (Path(), NO_FILE + _name_of(model))
    else:
        raise UserError('The model must be a function, or text such as "model.py:function".')
    written: dict[str, Any] = {"simulator": {"python": _absolute(target, folder)}, "gp": {}}
    sections = keyword_sections()
    for name, value in options.items():
        if name not in sections:
            raise UserError(f"vitalfew.run has no option {name!r}. {suggest(name, sections)}")
        (written[section] if (section := sections[name]) else written)[name] = value
    study = parse_study(written | given, Path())
    assert study.simulator
    # As in a study file beside the model, so that the library and the command share their runs.
    simulator = replace(study.simulator, python=target)
    return replace(study, folder=folder.resolve(), simulator=simulator)


def keyword_sections() -> dict[str, str]:
    """Keyword -> its section of a study; empty for the top level."""
    unused = {*KINDS, *_OF_COMMANDS, *_OF_JOBS}
    simulator = [option.name for option in fields(SimulatorOptions) if option.name not in unused]
    gp = [option.name for option in fields(METHODS["gp"].options)]
    return (
        dict.fromkeys(_OF_THE_STUDY, "")
        | dict.fromkeys(simulator, "simulator")
        | dict.fromkeys(gp, "gp")
    )


def _name_of(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    return name if name.isidentifier() else "model"


def _file_of(function: Callable[..., Any]) -> tuple[Path, str] | None:
    """The study's folder and its `simulator.python`, if a study file could name the function."""
    name, module = _name_of(function), sys.modules.get(getattr(function, "__module__", ""))
    # The main script also holds the budget and the like, so its file cannot stand for the model.
    if not module or module.__name__ == "__main__" or vars(module).get(name) is not function:
        return None
    if module.__package__:
        return Path(), f"{module.__name__}:{name}"
    file = Path(getattr(module, "__file__", None) or "")
    return (file.parent, f"{file.name}:{name}") if file.suffix == ".py" else None


def _absolute(target: str, folder: Path) -> str:
    return target if folder == Path() else str(folder / target)
