"""What passes between the job that makes runs and a simulator."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from vitalfew.inputs import Value

LOG_NAME = "log.txt"


@dataclass(frozen=True)
class Run:
    inputs: dict[str, Value]
    seed: int


@dataclass(frozen=True)
class Outcome:
    responses: dict[str, float | None] = field(default_factory=dict)  # None: not a finite number
    error: str = ""

    @property
    def is_ok(self) -> bool:
        return any(value is not None for value in self.responses.values())


# Makes the runs, in a folder that does not exist yet.
Simulator = Callable[[list[Run], Path], list[Outcome]]


def outcome_of(returned: object, inputs: dict[str, Value]) -> Outcome:
    """A number is the response `y`. Of a mapping, inputs that are merely echoed are dropped."""
    named = returned if isinstance(returned, dict) else {"y": returned}
    responses = {
        str(name): float(value) if isinstance(value, Real) and math.isfinite(value) else None
        for name, value in named.items()
        if name not in inputs or (len(named) == 1 and value != inputs[name])
    }
    outcome = Outcome(responses)
    if outcome.is_ok:
        return outcome
    return Outcome(error=f"returned no finite number: {returned!r:.200}")
