"""The options of the `gp` method when it has a simulator to run."""

from dataclasses import dataclass

from vitalfew.core.options import option
from vitalfew.gp.options import GpOptions


@dataclass(frozen=True)
class AdaptiveOptions(GpOptions):
    max_rounds: int = option(
        "The most batches of runs, the first design included. A raised budget gets as many again.",
        8,
        ge=1,
    )
    tolerance: float = option(
        "The share of the variance that the discarded inputs may cause together for the check on "
        "the simulator to pass. A study stops early only once it has passed.",
        0.01,
        gt=0,
        lt=1,
    )
    precision: float = option(
        "A study stops early only once the 95% interval of every total index reaches no further "
        "than this to either side.",
        0.01,
        gt=0,
        le=1,
    )
