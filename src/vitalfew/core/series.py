"""A response with many values in each run: a time series, a profile or a field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Series:
    """An array of any shape is flattened, with its last axis running fastest."""

    values: np.ndarray  # (rows, positions), float64; a row with a NaN has no response
    positions: np.ndarray  # (positions,): numeric coordinates such as times, or text labels

    @classmethod
    def stack(cls, parts: Sequence[Series]) -> Series:
        """The rows of several parts that have the same positions."""
        return replace(parts[0], values=np.vstack([part.values for part in parts]))
