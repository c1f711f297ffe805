"""What the latest pairs and hunts say about inputs that the selection still lacks."""

from functools import cached_property

import numpy as np

from vitalfew.gp.adaptive.direct import NOTABLE
from vitalfew.gp.adaptive.ledger import Step
from vitalfew.gp.adaptive.standing import Standing

_ROUGH_RISK = 0.2  # this only steers the study, so a rough bound will do
_GLARING = 5  # tolerances, which a single pair's half squared change must exceed to be a witness


class Progress:
    def __init__(self, standing: Standing) -> None:
        self._standing, self._readings = standing, standing.readings
        self._tolerance = standing.options.tolerance
        self._pairs = self._readings.pair_steps("probe", "check")
        self._hunts = self._readings.steps_of("hunt")

    @property
    def has_grown(self) -> bool:
        """Whether the selection has gained an input since the last pairs."""
        return not self._pairs or not {*self._standing.kept} <= {*self._pairs[-1].held}

    @property
    def is_quiet(self) -> bool:
        """Whether the last probes changed next to nothing, or two rounds or a check little."""
        last, is_sharp = self._pairs[-2:], self._standing.tests.is_sharp
        if last and is_sharp and self._is_below(last[-1], NOTABLE * self._tolerance):
            return True
        if last and last[-1].kind == "check" and (check := self._standing.check):
            return check.share.estimate <= self._tolerance
        # Noise hides much from a few pairs, so then the selection must have held still too.
        is_steady = len(last) == 2 and (is_sharp or last[0].held == self._standing.kept)
        return is_steady and all(self._is_below(step, self._tolerance) for step in last)

    @cached_property
    def rounds_stuck(self) -> int:
        """How many of the last two rounds saw changes that the surrogate still cannot place."""
        count = 0
        for step in reversed(self._pairs[-2:]):
            if len({*self._standing.kept} - {*step.held}) > 1 or self._is_hunted(step):
                break
            changes = self._readings.changes_of(step.rows)
            left = self._share(changes - self._standing.predicted_changes(step))
            if left <= max(self._tolerance, self._share(changes) / 3):
                break
            count += 1
        return count

    @property
    def witness(self) -> int | None:
        """The pair that best shows discarded inputs to act, if any does so glaringly."""
        kept = {*self._standing.kept}
        row = self._loudest([step for step in self._pairs if kept <= {*step.held}])
        least = 2 * _GLARING * self._tolerance * self._readings.variance
        return row if row is not None and self._readings.changes[row] ** 2 > least else None

    @property
    def lead(self) -> int | None:
        """The pair to hunt from, unless that has been tried."""
        if self.rounds_stuck:
            return self._loudest(self._pairs[-self.rounds_stuck :])
        row = self.witness
        is_new = any(row in step.rows for step in self._pairs if not self._is_hunted(step))
        return row if is_new else None

    @cached_property
    def suspects(self) -> list[str]:
        """The inputs that a grid of groups has just left under suspicion."""
        if not self._hunts or not all(map(self._is_hunted, self._pairs)):
            return []
        rows, standing = self._hunts[-1].rows, self._standing
        if all(len(standing.ledger.moved[row]) == 1 for row in rows):
            return []
        return [name for name in standing.tests.suspects(rows) if name not in standing.kept]

    def _is_hunted(self, step: Step) -> bool:
        return bool(self._hunts) and self._hunts[-1].batch > step.batch

    def _loudest(self, steps: list[Step]) -> int | None:
        """The pair that changed most, if a hunt could tell its change from the noise."""
        if not steps:
            return None
        rows = np.concatenate([step.rows for step in steps])
        row = int(rows[np.nanargmax(np.abs(self._readings.changes[rows]))])
        return row if self._standing.tests.can_see(row) else None

    def _share(self, changes: np.ndarray) -> float:
        """What some pairs show of the discarded inputs' share, without blaming them for noise."""
        share = self._readings.measure(changes, _ROUGH_RISK).share
        return share.estimate if self._standing.tests.is_sharp else share.low

    def _is_below(self, step: Step, limit: float) -> bool:
        is_covered = {*step.held} <= {*self._standing.kept}
        return is_covered and self._share(self._readings.changes_of(step.rows)) <= limit
