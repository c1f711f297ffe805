"""The selected inputs of one response, with the models that they were selected in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp.model.emulator import Emulator, Expansion
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.rows import RowStructure
from vitalfew.gp.selection.component import Component
from vitalfew.inputs.space import Space

NEAR_MISS_CHANCE = 0.5


@dataclass(frozen=True)
class Selection:
    """`inputs` and the components' models have the sample's `rows`, in that order."""

    sample: Sample
    space: Space | None
    inputs: Inputs
    originals: np.ndarray  # for each row of the sample, the first one that it repeats exactly
    rows: np.ndarray  # the other originals are wild
    structure: RowStructure
    is_design: bool
    expansion: Expansion
    components: list[Component]

    @property
    def wild_rows(self) -> np.ndarray:
        return np.setdiff1d(self.originals, self.rows)

    @cached_property
    def chosen(self) -> list[int]:
        """The selected inputs' positions, the best supported first."""
        chosen = {j for component in self.components for j in component.selected}
        return sorted(chosen, key=lambda j: (-self.evidence.iloc[j], j))

    @property
    def selected(self) -> list[str]:
        return [self.inputs.names[j] for j in self.chosen]

    @cached_property
    def evidence(self) -> pd.Series:
        """For every input, the log10 Bayes factor for an effect, given the others."""
        by_component = np.array([component.evidence for component in self.components])
        top = by_component.max(axis=0)
        average = top + np.log(np.mean(np.exp(by_component - top), axis=0))
        return pd.Series(average / np.log(10), self.inputs.names)

    @property
    def near_misses(self) -> dict[str, float]:
        """Unselected inputs, each with the false-alarm rate that would have admitted it."""
        chances = sorted(self.components[0].chances.items(), key=lambda item: item[1])
        return {
            self.inputs.names[j]: chance
            for j, chance in chances
            if chance < NEAR_MISS_CHANCE and j not in self.chosen and len(self.components) == 1
        }

    @property
    def stand_ins(self) -> dict[str, tuple[str, float]]:
        """Unselected inputs that nearly repeat a selected one, with it and the rank correlation."""
        names = self.inputs.names
        twins = {j: twin for part in self.components for j, twin in part.stand_ins.items()}
        return {
            names[j]: (names[twin], correlation)
            for j, (twin, correlation) in sorted(twins.items(), key=lambda item: -item[1][1])
            if j not in self.chosen
        }

    @property
    def gap_fillers(self) -> dict[str, str]:
        """Inputs that predict only where a selected one is missing, each with that one."""
        names, fillers = self.inputs.names, self.components[0].gap_fillers
        return {names[j]: names[k] for j, k in fillers.items() if j not in self.chosen}

    @property
    def wild_suspects(self) -> dict[int, float]:
        """Inputs that are at an end in a wild row, with the share that a cliff there would have."""
        y = self.sample.y
        if not len(self.wild_rows):
            return {}
        values = self.inputs.columns.to_array(self.sample.X.iloc[self.wild_rows])
        low, high = (
            end(self.inputs.values, axis=1, keepdims=True) for end in (np.nanmin, np.nanmax)
        )
        is_suspect = np.any((values < low) | (values > high), axis=1)
        return dict.fromkeys(np.flatnonzero(is_suspect).tolist(), 1 - y[self.rows].var() / y.var())

    @property
    def explained(self) -> float:
        """The R2 to expect on new rows, from all inputs."""
        remainder = self.expansion.remainder.sum()
        error = sum(component.model.error for component in self.components) + remainder
        whole = sum(component.model.y.var() for component in self.components) + remainder
        return float(1 - error / whole)

    @cached_property
    def emulator(self) -> Emulator:
        inputs, encoding = self.inputs, self.inputs.encoding
        seen = np.column_stack([np.nanmin(inputs.values, axis=1), np.nanmax(inputs.values, axis=1)])
        for j in np.flatnonzero(encoding.is_uniform).tolist():
            # An even sample stands for its whole range, which is known to within a gap or two.
            margin = 1e-9 if self.space else 2 / inputs.n_rows
            low, high = encoding.from_unit(j, np.array([-margin, 1 + margin]))
            seen[j] = min(seen[j, 0], low), max(seen[j, 1], high)
        surfaces = [component.model.surface for component in self.components]
        return Emulator(
            self.sample.response,
            self.sample.all_inputs,
            inputs.columns,
            encoding,
            seen,
            surfaces,
            self.expansion,
        )

    @cached_property
    def left_out_predictions(self) -> np.ndarray:
        """Each row of the sample, predicted without it and the rows that it depends on."""
        scores = np.column_stack([component.model.predicted for component in self.components])
        predicted = np.empty((len(self.sample.y), len(self.expansion.centre)))
        predicted[self.rows] = self.expansion.centre + scores @ self.expansion.loadings
        if len(self.wild_rows):
            predicted[self.wild_rows, 0] = self.emulator.predict(self.sample.X.iloc[self.wild_rows])
        return predicted[self.originals].reshape(self.sample.y.shape)
