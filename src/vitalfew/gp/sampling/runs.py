"""The study so far as one table of runs, and the notes that say what each run was for.

A batch's notes hold `budget`, as it stood when the batch was proposed, `selected`, the inputs that
each response had then, and `steps`, which cover its rows in order. A step holds:

- `kind`: see `Kind`
- `runs`: its number of rows
- `responses`: those that it was planned for; none if it serves all
- `held`: the inputs that were selected for them at the time; for a `group`, its members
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
    "unsure",  # new points where the emulator is unsure
    "anchor",  # a badly predicted run again, which shows whether there is noise
    "repeat",  # a random run again, which measures the noise
    "corner",  # a random run, with all but `held` at the ends of their ranges
    "probe",  # a badly predicted run, with all but `held` redrawn
    "hunt",  # a badly predicted run, with some of the discarded inputs moved
    "check",  # a random run, with all but `held` redrawn
    "group",  # a random run, with a declared group redrawn
]
_KINDS_OF_0_2_0 = {"trial": "hunt", "challenge": "hunt"}  # both moved one input


@dataclass(frozen=True)
class Step:
    kind: Kind
    batch: int
    rows: np.ndarray  # among all runs
    responses: list[str]
    held: list[str]


class Runs:
    def __init__(self, history: list[Batch], space: Space) -> None:
        self.history, self.space, self.data = history, space, as_dataset(history)
        self.points = self.data.inputs[space.names]
        self.labels = [f"{b.name}:{row}" for b in history for row in range(len(b.points))]
        self.steps: list[Step] = []
        self.bases = np.arange(len(self))  # a new point is its own base
        self.kinds = np.empty(len(self), dtype="U8")
        row_of, start = {label: row for row, label in enumerate(self.labels)}, 0
        for number, batch in enumerate(history):
            for note in _step_notes(batch):
                rows = np.arange(start, start := start + note["runs"])
                kind: Any = _KINDS_OF_0_2_0.get(note["kind"], note["kind"])
                self.steps.append(Step(kind, number, rows, note["responses"], note["held"]))
                self.kinds[rows] = kind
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

    def others(self, held: list[str]) -> list[str]:
        """The inputs that can move while these stay."""
        staying = set(held)
        return self.space.movable([name for name in self.space.names if name not in staying])

    def moved(self, row: int) -> list[str]:
        """The inputs in which a run differs from its base."""
        differs = self._numbers[row] != self._numbers[self.bases[row]]
        return self.points.columns[differs].tolist()

    def keeping(self, rows: np.ndarray, names: list[str]) -> np.ndarray:
        """Those of the rows in which these inputs are as in the base."""
        columns = self._numbers[:, self.points.columns.get_indexer(pd.Index(names))]
        return rows[np.all(columns[rows] == columns[self.bases[rows]], axis=1)]

    @cached_property
    def quantiles(self) -> pd.DataFrame:
        return pd.DataFrame(self.space.to_unit(self.points), columns=self.points.columns)

    @cached_property
    def _numbers(self) -> np.ndarray:
        levels = self.points.select_dtypes("category")
        codes = {str(name): column.cat.codes for name, column in levels.items()}
        return self.points.assign(**codes).to_numpy(dtype=float)


def _step_notes(batch: Batch) -> list[dict[str, Any]]:
    kind = "random" if batch.name.startswith("design") else "given"
    whole = {"kind": kind, "runs": len(batch.points), "responses": [], "held": [], "bases": []}
    return batch.notes.get("steps", [whole])
