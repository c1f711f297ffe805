"""An adaptive study in memory, which counts every run and batch."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from vitalfew.core.batches import Batch
from vitalfew.core.series import Series
from vitalfew.gp.sampling.analyse import analyse_study
from vitalfew.gp.sampling.budget import first_design_size
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.policy import propose
from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import latin_hypercube
from vitalfew.inputs.space import Space
from vitalfew.result import Result

Simulator = Callable[[pd.DataFrame, np.random.Generator], dict[str, np.ndarray]]


def unit_cube(n_inputs: int) -> Space:
    return Space([Input(f"x{j}", lower=0, upper=1) for j in range(n_inputs)])


@dataclass
class Study:
    simulator: Simulator
    space: Space
    seed: int
    options: AdaptiveOptions = field(default_factory=AdaptiveOptions)
    history: list[Batch] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng = np.random.default_rng(self.seed)

    @property
    def batches(self) -> list[Batch]:
        """Those that the budget pays for."""
        return [batch for batch in self.history if batch.name != "existing"]

    @property
    def runs(self) -> int:
        return sum(len(batch.points) for batch in self.batches)

    def run(self, budget: int) -> list[Result]:
        """Start the study, or extend it, and analyse it."""
        if not self.batches:
            existing = sum(len(batch.points) for batch in self.history)
            n_inputs = len(self.space.inputs)
            size = first_design_size(budget, n_inputs, existing, self.options.max_rounds)
            self.simulate("design-1", latin_hypercube(self.space, size, self.seed), {})
        while proposal := propose(self.history, self.space, self.options, budget, self.seed):
            self.simulate(f"gp-{len(self.batches)}", proposal.points, proposal.notes)
        return analyse_study(self.history, self.space, self.options, budget, self.seed)

    def simulate(self, name: str, points: pd.DataFrame, notes: dict[str, object]) -> None:
        """Points and notes pass through JSON, as they do in a study's store."""
        rows, notes = json.loads(json.dumps([self.space.to_rows(points), notes]))
        points = self.space.from_rows(rows)
        assert self.space.is_valid(points).all()
        outputs = {
            key: np.asarray(y, float) for key, y in self.simulator(points, self._rng).items()
        }
        numbers = pd.DataFrame({key: y for key, y in outputs.items() if y.ndim == 1}, points.index)
        series = {key: Series(y, np.arange(y.shape[1])) for key, y in outputs.items() if y.ndim > 1}
        self.history.append(Batch(name, points, numbers, notes, series))
