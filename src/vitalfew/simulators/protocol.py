"""What passes between the job that makes runs and a simulator."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from vitalfew.core.errors import listing
from vitalfew.inputs.definition import Value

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
        return not self.error

    def judged_by(self, wanted: list[str]) -> "Outcome":
        """Failed if a wanted response (by default, any) is not finite. The others are kept."""
        gaps = [name for name, value in self.responses.items() if value is None]
        gaps = [name for name in gaps if name in wanted or not wanted]
        if self.is_ok and gaps:
            return Outcome(self.responses, f"returned no finite number for {listing(gaps)}")
        return self


# Makes the runs, in a folder that does not exist yet.
Simulator = Callable[[list[Run], Path], list[Outcome]]


def outcome_of(returned: object, inputs: dict[str, Value]) -> Outcome:
    """A number is the response `y`. Of a mapping, text and echoed inputs are dropped."""
    named = returned if isinstance(returned, dict) else {"y": returned}
    responses = {
        str(name): float(value) if value is not None and math.isfinite(value) else None
        for name, value in named.items()
        if (value is None or isinstance(value, Real)) and name not in inputs
    }
    if any(value is not None for value in responses.values()):
        return Outcome(responses)
    return Outcome(error=f"returned no finite number that is not an input: {returned!r:.200}")
