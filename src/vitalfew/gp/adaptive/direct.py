"""Direct tests: move one input, or a group of them, and see whether the response moves."""

import math
from collections import Counter
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.gp.adaptive.readings import Readings

NOTABLE = 0.1  # of the tolerance: the least share of the variance that makes an input count
MOST_CHALLENGES = 2
_QUIET = 0.05  # of the largest change in a hunt: what many slight effects in a group may add up to
_CLEAR = 5  # standard deviations of the change that noise alone makes
_GROUP_RISK = 0.05  # that noise keeps an inert group under suspicion


class DirectTests:
    def __init__(self, readings: Readings, options: AdaptiveOptions) -> None:
        self._readings, self._ledger = readings, readings.ledger
        self._notable = math.sqrt(2 * NOTABLE * options.tolerance * readings.variance)
        self._singles = {
            row: names[0]
            for row, names in self._ledger.moved.items()
            if len(names) == 1 and not np.isnan(readings.changes[row])
        }
        self._anchor_rows = readings.answered(self._ledger.rows_of("anchor"))
        self.times_tried = Counter(self._singles.values())
        self._risk = options.false_alarm_rate / max(len(self._ledger.free), 1)

    @cached_property
    def is_sharp(self) -> bool:
        """Whether the noise is too slight, as far as is known, to hide a notable change."""
        return not self._readings.is_noisy or (
            self._readings.noise > 0 and self._beats_noise(self._notable)
        )

    @property
    def copies(self) -> int:
        """The runs that must agree before an input counts as shown to act."""
        return 1 if self.is_sharp else 2

    @cached_property
    def acting(self) -> list[str]:
        """The inputs that moved the response notably on their own."""
        risk = self._risk ** (1 / self.copies) / self.copies**2
        hits = Counter(
            name
            for row, name in self._singles.items()
            if self._change(row) > max(self._notable, self._noise_reach(row, risk))
        )
        return [name for name in self._ledger.free if hits[name] >= self.copies]

    @cached_property
    def alive(self) -> set[str]:
        """The inputs that changed the response on their own, however slightly."""
        return {name for row, name in self._singles.items() if self._beats_noise(self._change(row))}

    @cached_property
    def misses(self) -> Counter[str]:
        """How often an input that never changed anything was moved where it seemed to act most."""
        readings = self._readings
        aimed = {row for step in readings.steps_of("challenge") for row in step.rows}
        return Counter(
            name
            for row, name in self._singles.items()
            if self.is_sharp and row in aimed and name not in self.alive
            if not readings.is_tied(row)  # a plateau hides any input
        )

    @property
    def refuted(self) -> list[str]:
        return [name for name, count in self.misses.items() if count >= MOST_CHALLENGES]

    def suspects(self, rows: np.ndarray) -> list[str]:
        """Of the inputs that a round of a hunt moved, those in no group that changed little."""
        changes = {row: self._change(row) for row in self._readings.answered(rows)}
        floor = max(self._notable, _QUIET * max(changes.values(), default=0))
        moved, cleared = set[str](), set[str]()
        for row in rows:
            names = self._ledger.moved[row]
            moved.update(names)
            if row in changes and changes[row] <= max(floor, self._noise_reach(row, _GROUP_RISK)):
                cleared.update(names)
        return [name for name in self._ledger.free if name in moved - cleared]

    def can_see(self, row: int) -> bool:
        """Whether a hunt could tell this pair's change from the noise."""
        return not self._readings.repeats_lacking and self._beats_noise(self._readings.changes[row])

    def _beats_noise(self, change: float) -> bool:
        return bool(change**2 > _CLEAR**2 * 2 * self._readings.noise)

    def _anchors(self, row: int) -> np.ndarray:
        bases = self._ledger.bases
        return self._anchor_rows[bases[self._anchor_rows] == bases[row]]

    def _change(self, row: int) -> float:
        """Against repeats of the base if there are any: its own noise may be why it was chosen."""
        anchors = self._readings.changes[self._anchors(row)]
        return abs(self._readings.changes[row] - (anchors.mean() if len(anchors) else 0))

    def _noise_reach(self, row: int, risk: float) -> float:
        """The change that noise alone exceeds with chance `risk`."""
        readings = self._readings
        at_base = np.append(readings.changes[self._anchors(row)], 0)
        repeats = len(readings.repeat_changes)
        if repeats == 0 or (len(at_base) <= self.copies and not self.is_sharp):
            return math.inf
        noise = max(readings.noise, at_base.var(ddof=1) if len(at_base) > 1 else 0)
        spread = math.sqrt(noise * (1 + 1 / max(len(at_base) - 1, 1)))
        return spread * stdtrit(repeats + len(at_base) - 1, 1 - risk / 2)


def crossed_groups(names: list[str], runs: int, rng: np.random.Generator) -> list[list[str]]:
    """About `runs` groups: the rows and columns of a grid, so each input is in two of them."""
    side = max(runs // 2, 1)
    order = rng.permutation(len(names))
    rows = order % side
    columns = (order // side + rows) % side
    lines = [np.flatnonzero(line == k) for line in (rows, columns) for k in range(side)]
    return [[names[j] for j in line] for line in lines if len(line)]
