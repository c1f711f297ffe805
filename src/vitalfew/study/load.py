"""From what the user wrote to a valid study, or to a message that says what to mend."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from vitalfew.core.errors import UserError, suggest
from vitalfew.simulators.builtin import BUILTINS
from vitalfew.study.coupling import check_coupling
from vitalfew.study.model import EFFORT_PRESETS, Study
from vitalfew.study.yaml_files import read_yaml

_VALIDATOR = TypeAdapter(Study)
_MOST_FAULTS_SHOWN = 8


def read_study_file(path: Path) -> dict[str, Any]:
    content = read_yaml(path)
    if not isinstance(content, dict):
        raise UserError(f"{path} is not a study. `vitalfew init DIR` writes one to start from.")
    return _by_option_name(content)


def parse_study(config: Mapping[str, Any], study_folder: Path) -> Study:
    """Paths come out absolute, except `out`. `inputs` may take any form of `input_entries`."""
    written = _by_option_name(config)
    folder = (study_folder / str(written.get("folder", ""))).resolve()
    for section, preset in EFFORT_PRESETS.get(str(written.get("effort")), {}).items():
        if isinstance(written.setdefault(section, {}), dict):
            written[section] = preset | written[section]
    _accept_single_names(written)
    if "inputs" in written or "simulator" in written:
        _read_space(written, folder)
    try:
        study = _VALIDATOR.validate_python(written)
    except ValidationError as error:
        faults = list(dict.fromkeys(_describe(fault, written) for fault in error.errors()))
        lines = "".join(f"\n  - {fault}" for fault in faults[:_MOST_FAULTS_SHOWN])
        raise UserError(f"The study is not valid:{lines}") from None
    study = replace(_placed(study, folder), folder=folder, out=study.out)
    if study.simulator:
        check_coupling(study.simulator, study.inputs, folder)
        study.space.check()
    return study


def _by_option_name(config: Mapping[str, Any]) -> dict[str, Any]:
    """`chang-lee:` means `chang_lee:`, and a section left empty is not given."""
    return {str(key).replace("-", "_"): value for key, value in config.items() if value is not None}


def _accept_single_names(written: dict[str, Any]) -> None:
    """`responses: yield` means `responses: [yield]`."""
    places = {
        "": ["methods", "constraints", "summaries"],
        "table": ["responses", "exclude"],
        "simulator": ["responses"],
    }
    for section, keys in places.items():
        if section and isinstance(written.get(section), dict):
            written[section] = dict(written[section])
        holder = written.get(section) if section else written
        for key in keys:
            if isinstance(holder, dict) and isinstance(holder.get(key), str | int):
                holder[key] = [holder[key]]


def _read_space(written: dict[str, Any], folder: Path) -> None:
    """Put the inputs and their ties into the one form that the model takes."""
    from vitalfew.study.input_lists import as_plain, input_entries  # a table's study needs none

    written["inputs"] = input_entries(written.get("inputs", []), folder)
    simulator = written.get("simulator")
    builtin = BUILTINS.get(str(simulator.get("builtin"))) if isinstance(simulator, dict) else None
    if builtin and not written["inputs"]:
        numbers = range(1, builtin.n_inputs + 1)
        written["inputs"] = [{"name": f"x{number}", "lower": 0, "upper": 1} for number in numbers]
    for key in written.keys() & {"mixtures", "correlations"}:
        # `mixtures: [a, b]` means `mixtures: [[a, b]]`.
        ties = as_plain(written[key])
        is_single = isinstance(ties, list) and ties and isinstance(ties[0], str)
        written[key] = [ties] if is_single else ties


def _placed(value: Any, folder: Path) -> Any:
    """With every path in it taken relative to `folder`."""
    if isinstance(value, Path):
        return folder / value.expanduser()
    if isinstance(value, list):
        return [_placed(item, folder) for item in value]
    if isinstance(value, dict):
        return {key: _placed(item, folder) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **_placed(vars(value), folder))
    return value


def _describe(fault: Any, written: dict[str, Any]) -> str:
    place = list(fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "unexpected_keyword_argument":
        message = f"no such option. {suggest(str(place[-1]), _options_at(place[:-1]))}"
    elif fault["type"] == "dataclass_type":
        message = f"needs options such as {', '.join(_options_at(place)[:3])}"
    elif fault["type"] == "missing":
        message = "is missing"
    elif fault["type"] != "value_error":
        message = f"{message.removeprefix('Input ')}, not {fault['input']!r:.60}"
        if isinstance(fault["input"], bool):
            message += " (true and false are not text unless they are quoted)"
    if place[:1] == ["inputs"] and len(place) > 1 and isinstance(place[1], int):
        entry = written["inputs"][place[1]]
        place[1] = entry.get("name", place[1] + 1) if isinstance(entry, dict) else place[1] + 1
    return f"{'.'.join(map(str, place))}: {message}" if place else message


def _options_at(place: list[str | int]) -> list[str]:
    kind: Any = Study
    for step in place:
        annotation = get_type_hints(kind).get(str(step))
        kind = next(filter(is_dataclass, [annotation, *get_args(annotation)]), kind)
    return [field.name for field in fields(kind)]
