"""Group testing: from an odd run, move ever smaller sets of inputs until single ones are left.

It finds what no smooth model sees: a cliff, a corner, or a product of several inputs.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vitalfew.gp.sampling.response import Response

_FIRST_SETS, _LEAST_PARTS = 8, 4  # few causes leave at least half of the first sets silent
_MOST_STAGES = 4
_NEGLIGIBLE = 0.1  # of the tolerance
_ABOVE_NOISE = 50  # times the largest square of a repeat
_ABOVE_BACKGROUND = 100  # times the lower quartile of the first sets' squares


@dataclass(frozen=True)
class Hunts:
    response: Response
    tolerance: float

    @property
    def least_square(self) -> float:
        """A smaller change is of no interest, or may be noise."""
        response = self.response
        return max(
            _NEGLIGIBLE * self.tolerance * response.variance, _ABOVE_NOISE * response.largest_noise
        )

    @cached_property
    def bases(self) -> set[int]:
        """The runs that hunts for this response have started from."""
        runs = self.response.runs
        return {int(runs.bases[step.rows[0]]) for step in self.response.own_steps("hunt")}

    @cached_property
    def proved(self) -> list[str]:
        """The inputs that changed the response when they alone were moved."""
        moved = map(self.response.runs.moved, self._loud_rows)
        return list(dict.fromkeys(names[0] for names in moved if len(names) == 1))

    def unfinished(self) -> tuple[int, list[list[str]]]:
        """The base of the last batch's hunt, and its sets that changed the response, if any."""
        runs, steps = self.response.runs, self.response.own_steps("hunt")
        if not steps or steps[-1].batch < len(runs.history) - 1:
            return 0, []
        sets = [runs.moved(row) for row in self._loud_rows if row in steps[-1].rows]
        return int(runs.bases[steps[-1].rows[0]]), [names for names in sets if len(names) > 1]

    @cached_property
    def _loud_rows(self) -> list[int]:
        """The moves that clearly changed the response at a repeated base, the largest first."""
        response, bases, loud = self.response, self.response.runs.bases, list[int]()
        moves = response.pairs("hunt")
        for base in np.intersect1d(bases[moves], bases[response.repeats]):
            rows, bar = moves[bases[moves] == base], self.least_square
            if len(rows) >= _FIRST_SETS:
                # Where every input does a little, only a set that stands out is worth splitting.
                background = np.quantile(response.squares[rows[:_FIRST_SETS]], 0.25)
                bar = max(bar, _ABOVE_BACKGROUND * float(background))
            loud += rows[response.squares[rows] > bar].tolist()
        return sorted(loud, key=lambda row: -response.squares[row])


def split(names: list[str], rounds: int, is_first: bool) -> list[list[str]]:
    """Parts so small that `rounds` such splits end at single inputs. Neighbours stay together."""
    parts = math.ceil(len(names) ** (1 / min(max(rounds, 1), _MOST_STAGES)))
    parts = min(len(names), max(parts, _FIRST_SETS if is_first else _LEAST_PARTS))
    return [part.tolist() for part in np.array_split(np.array(names, dtype=object), parts)]
