"""First designs."""

import numpy as np
import pandas as pd
import pydoe

from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space

# Where an input has no bound, its two levels are the 5% and 95% quantiles.
_OPEN_TAIL = 0.05


def latin_hypercube(space: Space, runs: int, seed: int) -> pd.DataFrame:
    return space.from_unit(pydoe.lhs(len(space.inputs), samples=runs, seed=seed))


def orthogonal(space: Space, runs: int) -> pd.DataFrame:
    """A two-level Plackett-Burman design. `runs` is one of `budget.orthogonal_sizes`."""
    varying = [not spec.is_fixed for spec in space.inputs]
    is_high = np.zeros((runs, len(space.inputs)), dtype=bool)
    is_high[:, varying] = pydoe.pbdesign(runs - 1)[:, : sum(varying)] > 0
    low, high = zip(*map(_two_levels, space.inputs), strict=True)
    return space.from_unit(np.where(is_high, high, low))


def _two_levels(spec: Input) -> tuple[float, float]:
    return _OPEN_TAIL * (spec.lower is None), 1 - _OPEN_TAIL * (spec.upper is None)
