"""What passes between the job that makes runs and a simulator."""

import json
import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from vitalfew.core.errors import listing
from vitalfew.inputs.definition import Value
from vitalfew.simulators.outputs import has_finite_number, named_parts, repeats_input

LOG_NAME = "log.txt"


@dataclass(frozen=True)
class Run:
    inputs: dict[str, Value]
    seed: int


@dataclass(frozen=True)
class Outcome:
    responses: dict[str, float | None] = field(default_factory=dict)  # None: not a finite number
    error: str = ""
    output: Any = None  # all that the run returned, where `responses` does not hold it all
    was_killed: bool = False  # from outside the model, as for lack of memory

    @property
    def is_ok(self) -> bool:
        return not self.error

    @property
    def whole_output(self) -> Any:
        return self.responses if self.output is None else self.output

    def judged_by(self, wanted: list[str]) -> Outcome:
        """Failed if a wanted response (by default, any) is not finite. The others are kept."""
        gaps = [name for name, value in self.responses.items() if value is None]
        gaps = [name for name in gaps if name in wanted or not wanted]
        if self.is_ok and gaps:
            return replace(self, error=f"returned no finite number for {listing(gaps)}")
        return self


class Simulator(Protocol):
    def __call__(self, runs: list[Run], folder: Path) -> list[Outcome]:
        """Make the runs, in a folder that does not exist yet."""

    def close(self) -> None:
        """End whatever was kept alive between runs."""


def parse_output(text: str) -> Any:
    """NaN and Infinity become text, so that the store stays strict JSON."""
    return json.loads(text, parse_constant=str)


def outcome_of(output: Any, inputs: dict[str, Value]) -> Outcome:
    parts = named_parts(output, inputs)
    responses = {
        name: None if math.isnan(part) else part
        for name, part in parts.items()
        if isinstance(part, float)
    }
    whole = None if output == responses else output
    own = (part for name, part in parts.items() if not repeats_input(name, part, inputs))
    if any(map(has_finite_number, own)):
        return Outcome(responses, output=whole)
    return Outcome({}, f"returned no finite number that is not an input: {output!r:.200}", whole)
