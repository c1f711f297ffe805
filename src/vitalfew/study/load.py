"""From what the user wrote to a valid study, or to a message that says what to mend."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

import yaml
from pydantic import TypeAdapter, ValidationError

from vitalfew.core.errors import UserError, suggest
from vitalfew.core.files import rebuild, to_json
from vitalfew.study.coupling import check_coupling
from vitalfew.study.input_lists import builtin_inputs, inline_inputs, read_inputs
from vitalfew.study.model import EFFORT_PRESETS, Study

_MOST_FAULTS_SHOWN = 8


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML would let the second of two equal keys win in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = Counter(str(key.value) for key, _ in node.value)
        for key, times in keys.items():
            if times > 1:
                raise yaml.MarkedYAMLError(problem=f"{key!r} is given twice")
        return super().construct_mapping(node, deep)


def read_study_file(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.load(file, _UniqueKeyLoader)
    except OSError as error:
        raise UserError(f"The study {path} cannot be read: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"The study {path} is not valid YAML (in UTF-8): {error}") from error
    if not isinstance(content, dict):
        raise UserError(f"{path} is not a study. `vitalfew init DIR` writes one to start from.")
    return _by_option_name(content)


def parse_study(config: Mapping[str, Any], study_folder: Path) -> Study:
    """Paths come out absolute, except `out`."""
    written = _by_option_name(config)
    folder = (study_folder / str(written.get("folder", ""))).resolve()
    for section, preset in EFFORT_PRESETS.get(str(written.get("effort")), {}).items():
        if isinstance(written.setdefault(section, {}), dict):
            written[section] = preset | written[section]
    _accept_single_names(written)
    written["inputs"] = _input_entries(written, folder)
    try:
        study = TypeAdapter(Study).validate_python(written)
    except ValidationError as error:
        faults = list(dict.fromkeys(_describe(fault, written) for fault in error.errors()))
        lines = "".join(f"\n  - {fault}" for fault in faults[:_MOST_FAULTS_SHOWN])
        raise UserError(f"The study is not valid:{lines}") from None
    placed = rebuild(Study, json.loads(to_json(study)), folder)
    study = Study(**vars(placed) | {"folder": folder, "out": study.out})
    if study.simulator:
        check_coupling(study.simulator, study.inputs, folder)
        study.space.check()
    return study


def _by_option_name(config: Mapping[str, Any]) -> dict[str, Any]:
    """`chang-lee:` means `chang_lee:`, and a section left empty is not given."""
    return {str(key).replace("-", "_"): value for key, value in config.items() if value is not None}


def _accept_single_names(written: dict[str, Any]) -> None:
    """`responses: yield` means `responses: [yield]`."""
    places = {"": ["methods"], "table": ["responses", "exclude"], "simulator": ["responses"]}
    for section, keys in places.items():
        if section and isinstance(written.get(section), dict):
            written[section] = dict(written[section])
        holder = written.get(section) if section else written
        for key in keys:
            if isinstance(holder, dict) and isinstance(holder.get(key), str | int):
                holder[key] = [holder[key]]


def _input_entries(written: dict[str, Any], folder: Path) -> Any:
    given, simulator = written.get("inputs", []), written.get("simulator")
    if isinstance(simulator, dict) and simulator.get("builtin") and not given:
        return builtin_inputs(str(simulator["builtin"]))
    if isinstance(given, str):
        return read_inputs(folder / Path(given).expanduser())
    return inline_inputs(given) if isinstance(given, dict) else given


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
            message += " (YAML reads yes, no, on and off as true or false unless they are quoted)"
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
