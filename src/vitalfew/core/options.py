"""Declare an option once: default, limits and description.

Options are plain dataclass fields, so the numerical core needs no validation library. Pydantic
reads the same metadata to check a study and to write the schema and the option reference.
"""

from dataclasses import MISSING, field
from typing import Any


def option(description: str, default: Any = MISSING, **limits: float) -> Any:
    """A dataclass field. `limits` takes Pydantic's names: `ge`, `gt`, `le`, `lt`, `min_length`."""
    metadata = {"description": description, **limits}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)
