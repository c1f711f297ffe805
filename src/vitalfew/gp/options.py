"""Options of the `gp` method."""

from dataclasses import dataclass, replace
from typing import Self

from vitalfew.core.options import option


@dataclass(frozen=True)
class GpOptions:
    false_alarm_rate: float = option(
        "The accepted chance of selecting even one input that has no effect. Several responses "
        "share it equally.",
        0.05,
        gt=0,
        lt=1,
    )

    def for_one_of(self, n_responses: int) -> Self:
        """With Bonferroni's share of the rate, so that the rate holds for the whole answer."""
        return replace(self, false_alarm_rate=self.false_alarm_rate / max(n_responses, 1))
