"""Reads YAML by the rules of version 1.2: NO, on and 16:9 are text, and 1e-3 is a number."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor

from vitalfew.core.errors import UserError
from vitalfew.workflow.adapter import read_as_snakemake


class _CoreSchema(SafeConstructor):
    """ruamel.yaml keeps YAML 1.1's dates, and its underscores in numbers, which 1.2 has dropped."""


def _unless_underscored(construct: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, node: node.value if "_" in node.value else construct(self, node)


for _kind, _construct in {
    "timestamp": SafeConstructor.construct_yaml_str,
    "value": SafeConstructor.construct_yaml_str,
    "int": _unless_underscored(SafeConstructor.construct_yaml_int),
    "float": _unless_underscored(SafeConstructor.construct_yaml_float),
}.items():
    _CoreSchema.add_constructor(f"tag:yaml.org,2002:{_kind}", _construct)


def read_yaml(path: Path) -> Any:
    """The content of a YAML or JSON file. A repeated key is refused."""
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _CoreSchema
    try:
        if path.suffix.lower() == ".json":
            return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        return reader.load(path)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except DuplicateKeyError as error:
        raise UserError(f"{path} gives a key twice: {error.problem:.200}") from error
    except (YAMLError, ValueError) as error:
        raise UserError(f"{path} is not valid YAML or JSON (in UTF-8): {error}") from error


def as_written(config: Mapping[str, Any], files: Iterable[Path | str]) -> dict[str, Any]:
    """Snakemake's `config`, with what it read from `files` by YAML 1.1 read again by YAML 1.2.

    What did not come from the files, such as a value of `--config`, is kept. A module's config
    may be one section of its parent's files.
    """
    paths = list(map(Path, files))
    written: Any = reduce(_merged, map(read_yaml, paths), {})
    misread: Any = reduce(_merged, map(read_as_snakemake, paths), {})
    sections = [(misread, written)] + [
        (section, written[key])
        for key, section in misread.items()
        if isinstance(section, Mapping) and isinstance(written.get(key), Mapping)
    ]
    old, new = max(sections, key=lambda pair: len(pair[0].keys() & config.keys()))
    return {key: _corrected(value, old.get(key), new.get(key)) for key, value in config.items()}


def _corrected(given: Any, misread: Any, written: Any) -> Any:
    if given == misread and written is not None:
        return written
    if not all(isinstance(value, Mapping) for value in (given, misread, written)):
        return given
    removed = misread.keys() - given.keys()
    return {key: value for key, value in written.items() if key not in removed} | {
        key: _corrected(value, misread.get(key), written.get(key))
        for key, value in given.items()
        if key not in misread or value != misread[key]
    }


def _merged(earlier: Any, later: Any) -> Any:
    """As Snakemake merges its config files."""
    if not (isinstance(earlier, Mapping) and isinstance(later, Mapping)):
        return later
    return {**earlier} | {key: _merged(earlier.get(key), value) for key, value in later.items()}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise DuplicateKeyError(problem=repr(key))
        content[key] = value
    return content
