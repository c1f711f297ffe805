"""Which of a sample's rows are modelled, and in what order."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Sample
from vitalfew.gp.model.emulator import Expansion
from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.rows import RowStructure, autocorrelated, first_occurrences
from vitalfew.gp.model.series import expand
from vitalfew.inputs.space import Space

_POPULATION = 400  # points that show the encoding a simulator's distributions


@dataclass(frozen=True)
class Arrangement:
    """`inputs`, `scores` and `structure` have the sample's `rows`, in that order."""

    originals: np.ndarray  # for each row of the sample, the first one that it repeats exactly
    rows: np.ndarray
    inputs: Inputs
    scores: np.ndarray  # (components, rows): the response, or a series' principal components
    expansion: Expansion
    structure: RowStructure

    def without(self, positions: np.ndarray) -> Arrangement:
        kept = np.delete(np.arange(len(self.rows)), positions)
        return replace(
            self,
            rows=self.rows[kept],
            inputs=self.inputs.at(kept),
            scores=self.scores[:, kept],
            structure=self.structure.at(kept),
        )


def arrange(sample: Sample, space: Space | None, rng: np.random.Generator) -> Arrangement:
    """The distinct rows, in an order that no sorting of the table changes.

    A table whose inputs drift from row to row keeps its own order, which is then time.
    """
    inputs = Inputs(sample.X, _population(space, rng) if space else None)
    originals = first_occurrences(inputs, sample.y)
    rows = np.unique(originals)
    if len(rows) < len(originals):
        inputs = inputs.at(rows)
    scores, expansion = expand(sample.y[rows], sample.positions)

    def structure_of(inputs: Inputs, rows: np.ndarray) -> RowStructure:
        return RowStructure.find(inputs, None if sample.blocks is None else sample.blocks[rows])

    if space is None and (drifting := autocorrelated(inputs, scores[0])):
        structure = structure_of(inputs, rows).with_serial(drifting)
        if structure.serial:
            return Arrangement(originals, rows, inputs, scores, expansion, structure)
    order = np.lexsort([scores[0], _scrambled(inputs)])
    rows, inputs, scores = rows[order], inputs.at(order), scores[:, order]
    return Arrangement(originals, rows, inputs, scores, expansion, structure_of(inputs, rows))


def _population(space: Space, rng: np.random.Generator) -> pd.DataFrame:
    middles = (np.arange(_POPULATION) + 0.5) / _POPULATION
    even = space.from_unit(np.tile(middles[:, None], len(space.inputs)))
    return even.assign(**space.draw(_POPULATION, rng)[space.tied]) if space.tied else even


def _scrambled(inputs: Inputs) -> np.ndarray:
    """A key for each row that depends on its inputs alone, and follows none of them."""
    mixed, weights = np.zeros(inputs.n_rows), np.random.default_rng(0).random(len(inputs))
    for ranks, weight in zip(inputs.ranks, weights, strict=True):
        mixed += weight * np.nan_to_num(ranks).astype(float)
    return 1e4 * mixed % 1
