"""Writes the schema and the option reference from the model: python -m vitalfew.study.reference"""

from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any, Literal, get_args, get_origin

import yaml
from pydantic import TypeAdapter

from vitalfew.bundle import ROOT
from vitalfew.core.files import to_json, write_text
from vitalfew.study.model import EFFORT_PRESETS, Study

SCHEMA_FILE = ROOT / "workflow" / "schemas" / "config.schema.yaml"
REFERENCE_FILE = ROOT / "docs" / "options.md"
_ORIGIN = "Written by `python -m vitalfew.study.reference`"


def schema() -> str:
    content = TypeAdapter(Study).json_schema()
    inputs = content["properties"]["inputs"]
    forms = [{"type": "string"}, {"type": "object"}, {"type": "array", "items": inputs["items"]}]
    content["properties"]["inputs"] = {"description": inputs["description"], "anyOf": forms}
    content = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | content
    return f"# {_ORIGIN}\n{yaml.safe_dump(content, sort_keys=False, width=100)}"


def reference() -> str:
    return "\n".join(
        [
            f"<!-- {_ORIGIN} -->\n# Options of a study\n",
            "A study is a YAML file. An unknown option is refused. `--config NAME=VALUE` overrides "
            "one, as in `--config chang_lee='{alm_rounds: 20}'`.\n",
            *_sections(Study, ""),
            "## Quick effort\n",
            *(
                f"`effort: quick` changes these defaults of `{section}`: "
                + ", ".join(f"`{name}: {value}`" for name, value in quick.items())
                + ".\n"
                for section, quick in EFFORT_PRESETS["quick"].items()
                if quick
            ),
        ]
    )


def _sections(kind: Any, place: str) -> list[str]:
    lines = [f"## `{place}`\n"] if place else []
    lines += ["| option | default | meaning |", "|---|---|---|"]
    inner = []
    # The methods' sections are keyword-only fields, and come last.
    for option in sorted(fields(kind), key=lambda option: option.kw_only is True):
        section = next(filter(is_dataclass, [option.type, *get_args(option.type)]), None)
        default = "see below" if section else _default(option)
        lines.append(f"| `{option.name}` | {default} | {_meaning(option)} |")
        if section:
            entry = ".NAME" if get_origin(option.type) in (list, dict) else ""
            inner += _sections(section, f"{place}.{option.name}{entry}".lstrip("."))
    return [*lines, "", *inner]


def _default(option: Field) -> str:
    value = option.default if option.default_factory is MISSING else option.default_factory()
    if value is MISSING:
        return "required"
    if isinstance(value, float):
        return f"`{value:g}`"
    return "" if value in (None, [], {}) else f"`{to_json(value)}`".replace('"', "")


def _meaning(option: Field) -> str:
    kinds = [option.type, *get_args(option.type)]
    choices = [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
    listed = f" Choices: {', '.join(f'`{choice}`' for choice in choices)}." if choices else ""
    return option.metadata["description"] + listed


if __name__ == "__main__":
    write_text(SCHEMA_FILE, schema())
    write_text(REFERENCE_FILE, reference())
