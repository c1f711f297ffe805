"""The study so far as one table of runs, and the notes that say what each run was for.

A batch's notes hold `budget`, as it stood when the batch was proposed, and `steps`, which cover
its rows in order. A step holds:

- `kind`: see `Kind`
- `runs`: its number of rows
- `responses`: those that it was planned for
- `held`: the inputs that were selected for them at the time
- `bases`: for each row the run that it varies, as `BATCH:ROW`. Rows count from 0, and BATCH is
  empty for the step's own batch. The list is empty for new points.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from vitalfew.core.batches import Batch, as_dataset
from vitalfew.inputs.space import Space

Kind = Literal[
    "given",  # the user's runs, or another method's; never stored
    "random",  # new points, drawn from the inputs' distribution
    "unsure",  # new points where the surrogate is unsure
    "repeat",  # a random run again
    "anchor",  # the base of direct tests again
    "probe",  # a badly explained run, with all but `held` redrawn
    "check",  # a random run, with all but `held` redrawn
    "trial",  # one discarded input moved, which nearly was selected
    "hunt",  # a group of discarded inputs moved, or one of them
    "challenge",  # one selected input moved, where the surrogate expects most of it
]


@dataclass(frozen=True)
class Step:
    kind: Kind
    batch: int
    rows: np.ndarray  # in the ledger
    responses: list[str]
    held: list[str]


class Ledger:
    def __init__(self, history: list[Batch], space: Space) -> None:
        self.history, self.space = history, space
        data = as_dataset(history)
        self.points, self.responses = data.inputs[space.names], data.responses
        self.response_names = list(map(str, data.responses))
        self.free = [spec.name for spec in space.inputs if not spec.is_fixed]
        self.labels = [f"{b.name}:{row}" for b in history for row in range(len(b.points))]
        self.steps: list[Step] = []
        self.bases = np.arange(len(self))  # a new point is its own base
        self.kinds = np.empty(len(self), dtype="U16")
        row_of = {label: row for row, label in enumerate(self.labels)}
        start = 0
        for number, batch in enumerate(history):
            for note in _step_notes(batch):
                rows = np.arange(start, start := start + note["runs"])
                self.steps.append(Step(note["kind"], number, rows, note["responses"], note["held"]))
                self.kinds[rows] = note["kind"]
                for row, label in zip(rows, note["bases"], strict=False):
                    self.bases[row] = row_of[label if label[0] != ":" else batch.name + label]

    def __len__(self) -> int:
        return len(self.points)

    @property
    def spent(self) -> int:
        return sum(len(batch.points) for batch in self.history if batch.name != "existing")

    @property
    def rounds(self) -> list[Batch]:
        """The batches that this method proposed."""
        return [batch for batch in self.history if "steps" in batch.notes]

    def rounds_used(self, budget: int) -> int:
        """Since the budget was last raised, and counting the first design."""
        return 1 + sum(batch.notes["budget"] >= budget for batch in self.rounds)

    def rows_of(self, *kinds: Kind) -> np.ndarray:
        return np.flatnonzero(np.isin(self.kinds, kinds))

    @cached_property
    def moved(self) -> dict[int, list[str]]:
        """For each direct test, the inputs in which it differs from its base."""
        rows, names = self.rows_of("trial", "hunt", "challenge"), np.array(self.space.names)
        values, at_bases = (self.points.iloc[r].to_numpy() for r in (rows, self.bases[rows]))
        differences = zip(rows, values != at_bases, strict=True)
        return {int(row): names[differs].tolist() for row, differs in differences}


class Draft:
    """The next batch, which never grows past `room` rows."""

    def __init__(self, ledger: Ledger, room: int) -> None:
        self.ledger, self.room = ledger, room
        self.notes: list[dict[str, Any]] = []
        self._parts: list[pd.DataFrame] = []

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    @property
    def points(self) -> pd.DataFrame:
        return pd.concat(self._parts, ignore_index=True)

    def count(self, kind: Kind) -> int:
        return sum(note["runs"] for note in self.notes if note["kind"] == kind)

    def points_at(self, rows: np.ndarray) -> pd.DataFrame:
        """The draft's rows are numbered on from the ledger's."""
        points = self.ledger.points
        if np.any(rows >= len(points)):
            points = pd.concat([points, *self._parts])
        return points.iloc[rows].reset_index(drop=True)

    def add(
        self,
        kind: Kind,
        points: pd.DataFrame,
        bases: np.ndarray | tuple[()],
        responses: list[str],
        held: list[str],
    ) -> np.ndarray:
        """Add as many of the points as there is room for, and return their rows."""
        known, first = len(self.ledger), len(self.ledger) + len(self)
        points = points.iloc[: self.room]
        labels = [self.ledger.labels[row] if row < known else f":{row - known}" for row in bases]
        if runs := len(points):
            self.room -= runs
            self._parts.append(points)
            note = {"kind": kind, "runs": runs, "responses": responses, "held": held}
            self.notes.append({**note, "bases": labels[:runs]})
        return np.arange(first, first + runs)


def _step_notes(batch: Batch) -> list[dict[str, Any]]:
    kind = "random" if batch.name.startswith("design") else "given"
    whole = {"kind": kind, "runs": len(batch.points), "responses": [], "held": [], "bases": []}
    return batch.notes.get("steps", [whole])
