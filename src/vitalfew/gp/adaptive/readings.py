"""What the runs show of one response, with no surrogate: its variance, its noise, its pairs."""

from functools import cached_property
from itertools import takewhile

import numpy as np

from vitalfew.gp.adaptive.check import Check, check, noise_variance, response_variance, risk_at
from vitalfew.gp.adaptive.ledger import Kind, Ledger, Step

_ROUNDING = 1e-9  # a change below this many standard deviations is none
# Equal repeats that show a simulator to have no noise. A value that other runs share, such as a
# count, can come again by chance.
_EQUAL_REPEATS, _EQUAL_REPEATS_OF_TIES = 2, 12
_NOISY_REPEATS = 8
_JITTER = 1e-6  # of the variance: noise this slight needs no closer measuring


class Readings:
    """With `until`, as they stood before that row of the ledger."""

    def __init__(self, ledger: Ledger, response: str, until: int | None = None) -> None:
        self.ledger, self.response = ledger, response
        y = ledger.responses[response].to_numpy(dtype=float)
        self.y = np.where(np.isfinite(y), y, np.nan)
        self.y[len(y) if until is None else until :] = np.nan
        self.random_rows = self.answered(ledger.rows_of("random"))
        values = self.y[self.random_rows]
        varies = len(values) > 1 and np.ptp(values) > 0
        self.variance = float(values.var(ddof=1)) if varies else 0.0
        changes = self.y - self.y[ledger.bases]
        self.changes = np.where(np.abs(changes) <= _ROUNDING * self.variance**0.5, 0, changes)

    def answered(self, rows: np.ndarray) -> np.ndarray:
        """Those of the rows that have a value, as has their base."""
        return rows[~np.isnan(self.y[rows] + self.y[self.ledger.bases[rows]])]

    def changes_of(self, rows: np.ndarray) -> np.ndarray:
        return self.changes[self.answered(rows)]

    def steps_of(self, *kinds: Kind) -> list[Step]:
        """The steps planned for this response, the latest last."""
        return [s for s in self.ledger.steps if s.kind in kinds and self.response in s.responses]

    def success_rate(self, *kinds: Kind) -> float:
        rows = self.ledger.rows_of(*kinds)
        return (len(self.answered(rows)) + 1) / (len(rows) + 1)

    def is_tied(self, row: int) -> bool:
        """Whether several random runs share the value of this run's base."""
        return bool(np.sum(self.y[self.random_rows] == self.y[self.ledger.bases[row]]) > 1)

    @cached_property
    def is_noisy(self) -> bool:
        return bool(self.changes_of(self.ledger.rows_of("repeat", "anchor")).any())

    @cached_property
    def repeats_lacking(self) -> int:
        """How many more repeats it takes to tell whether there is noise, and roughly how much."""
        if self.is_noisy:
            changes = self.changes_of(self.ledger.rows_of("repeat"))
            is_jitter = 0 < np.sum(changes**2) < _JITTER * self.variance
            wanted = _EQUAL_REPEATS if is_jitter else _NOISY_REPEATS
            return max(wanted - len(changes), 0 if changes.any() else _EQUAL_REPEATS)
        rows = self.answered(self.ledger.rows_of("repeat", "anchor"))
        telling = sum(not self.is_tied(row) for row in rows[:_EQUAL_REPEATS_OF_TIES])
        if telling >= _EQUAL_REPEATS:
            return 0
        wanted = _EQUAL_REPEATS if telling == len(rows) else _EQUAL_REPEATS_OF_TIES
        return max(wanted - len(rows), 0)

    @cached_property
    def repeat_changes(self) -> np.ndarray:
        """The noise at random inputs; empty while the repeats cannot tell."""
        if self.is_noisy:
            changes = self.changes_of(self.ledger.rows_of("repeat"))
            return changes if changes.any() else changes[:0]
        changes = self.changes_of(self.ledger.rows_of("repeat", "anchor"))
        return changes[:0] if self.repeats_lacking else changes

    @cached_property
    def noise(self) -> float:
        """The noise's variance, or 0 while it is unknown."""
        return float(np.sum(self.repeat_changes**2) / 2 / max(len(self.repeat_changes), 1))

    def measure(self, changes: np.ndarray, risk: float) -> Check:
        variance = response_variance(self.y[self.random_rows], risk)
        return check(changes, noise_variance(self.repeat_changes, risk), variance, risk)

    @cached_property
    def looks(self) -> list[tuple[Step, Check]]:
        """Every check so far, as it came out at the time: later runs do not reopen a verdict."""
        looks = []
        for look, step in enumerate(self.pair_steps("check"), start=1):
            until = sum(len(batch.points) for batch in self.ledger.history[: step.batch + 1])
            then = Readings(self.ledger, self.response, until)
            looks.append(
                (step, then.measure(then.changes_of(self.checked_rows(look)), risk_at(look)))
            )
        return looks

    def checked_rows(self, look: int) -> np.ndarray:
        """A look's pairs, with those of the looks just before it that held the same inputs."""
        steps = self.pair_steps("check")[:look]
        alike = takewhile(lambda step: step.held == steps[-1].held, reversed(steps))
        return np.concatenate([step.rows for step in alike])

    def pair_steps(self, *kinds: Kind) -> list[Step]:
        """As `steps_of`, less those in which every run failed."""
        return [step for step in self.steps_of(*kinds) if len(self.answered(step.rows))]
