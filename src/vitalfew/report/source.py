"""What the report knows of a study beside its results."""

from dataclasses import dataclass, field
from typing import Any

from vitalfew.result import Table


@dataclass(frozen=True)
class InputInfo:
    """How a simulator's input is shown."""

    label: str | None = None
    unit: str | None = None
    is_logarithmic: bool = False
    nominal: bool | int | float | str | None = None  # the value at which it would be fixed


@dataclass
class Source:
    title: str
    description: list[str]  # sentences: what was read or simulated, and what was left out
    settings: dict[str, Any]  # the resolved study
    seed: int
    warnings: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # JSON values for summary.json
    tables: list[Table] = field(default_factory=list)  # such as the rounds and the failed runs
    inputs: dict[str, InputInfo] = field(default_factory=dict)  # by name; a table has none
