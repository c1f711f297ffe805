"""Options of the `gp` method."""

from dataclasses import dataclass

from vitalfew.core.options import option


@dataclass(frozen=True)
class GpOptions:
    false_alarm_rate: float = option(
        "The accepted chance of selecting even one input that has no effect.", 0.05, gt=0, lt=1
    )
