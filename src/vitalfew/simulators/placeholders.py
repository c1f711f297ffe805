"""Filling in a command and its input files."""

import re
import shlex
from collections.abc import Mapping

from vitalfew.core.errors import UserError, suggest

# Only these are replaced, so that `awk '{print}'` and `${HOME}` keep their meaning.
_PLACEHOLDER = re.compile(r"(?<!\$)\{(study|input|output|seed|threads|tasks)\}")
_QUOTED_OR_PLACEHOLDER = re.compile(rf"""\\.|"(?:\\.|[^"\\])*"|'[^']*'|{_PLACEHOLDER.pattern}""")
_FIELD = re.compile(r"\{\{\s*(.*?)\s*\}\}")


def fill_command(command: str, values: Mapping[str, object]) -> str:
    """Each value reaches the program as it is, whether or not the user put quotes around it."""

    def fill(piece: re.Match[str]) -> str:
        quote = piece[0][0] if piece[0][0] in "'\"" else ""
        return _PLACEHOLDER.sub(
            lambda found: quote + shlex.quote(str(values.get(found[1], found[0]))) + quote, piece[0]
        )

    return _QUOTED_OR_PLACEHOLDER.sub(fill, command)


def fill_template(template: str, values: Mapping[str, object]) -> str:
    """`{{name}}` is the value in full, and `{{name:12.4E}}` takes a Python format."""

    def fill(found: re.Match[str]) -> str:
        name, spec = (found[1], "") if found[1] in values else found[1].partition(":")[::2]
        if name not in values:
            raise UserError(f"{found[0]} in a template is no input. {suggest(name, values)}")
        try:
            return format(values[name], spec)
        except ValueError as error:
            raise UserError(f"{found[0]} in a template has a bad format: {error}.") from error

    return _FIELD.sub(fill, template)


def template_fields(template: str) -> set[str]:
    return {name for field in _FIELD.findall(template) for name in (field, field.partition(":")[0])}
