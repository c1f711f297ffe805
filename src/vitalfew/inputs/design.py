"""First designs."""

import numpy as np
import pandas as pd
import pydoe

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.block import Block, Columns
from vitalfew.inputs.space import Space

# Where an input has no bound, its two levels are the 5% and 95% quantiles.
_OPEN_TAIL = 0.05
# Each row of a constrained block is chosen among this many valid draws. A design too large for
# that is even enough with fewer.
_CANDIDATES_PER_ROW = 32
_MOST_CANDIDATES = 20_000
# Rows are chosen in at most this many rounds, each of which sees what the earlier ones filled.
_MOST_ROUNDS = 64


def latin_hypercube(space: Space, runs: int, seed: int) -> pd.DataFrame:
    """Exact for inputs that are free or only correlated, and near for the others."""
    columns = space.quantiles(pydoe.lhs(len(space.inputs), samples=runs, seed=seed))
    rng = np.random.default_rng(seed).spawn(1)[0]
    for block in space.tied_blocks:
        if block.conditions:
            columns |= _evenly_spread(block, runs, rng)
        else:
            columns |= _paired_by_rank(block, columns, runs, rng)
    return space.as_points(columns)


def orthogonal(space: Space, runs: int) -> pd.DataFrame:
    """A two-level Plackett-Burman design. `runs` is one of `budget.orthogonal_sizes`."""
    if space.tied:
        raise UserError(f"A two-level design cannot respect the ties of {listing(space.tied)}.")
    varying = [not spec.is_fixed for spec in space.inputs]
    is_high = np.zeros((runs, len(space.inputs)), dtype=bool)
    is_high[:, varying] = pydoe.pbdesign(runs - 1)[:, : sum(varying)] > 0
    low = [_OPEN_TAIL * (spec.lower is None) for spec in space.inputs]
    high = [1 - _OPEN_TAIL * (spec.upper is None) for spec in space.inputs]
    return space.from_unit(np.where(is_high, high, low))


def _paired_by_rank(block: Block, strata: Columns, runs: int, rng: np.random.Generator) -> Columns:
    """Each column's stratified values, in the order of a draw from the copula."""
    ranks = {name: _ranks(drawn, rng) for name, drawn in block.draw(runs, rng).items()}
    return {name: np.sort(strata[name])[rank] for name, rank in ranks.items()}


def _evenly_spread(block: Block, runs: int, rng: np.random.Generator) -> Columns:
    """Valid draws, chosen to fill the strata that each input has under the ties."""
    per_row = int(np.clip(_MOST_CANDIDATES // runs, 1, _CANDIDATES_PER_ROW))
    pool = block.draw(runs * per_row, rng)
    strata = np.array([_ranks(column, rng) // per_row for column in pool.values()])
    filled, inputs = np.zeros((len(pool), runs)), np.arange(len(pool))[:, None]
    chosen = []
    for rows in np.array_split(np.arange(runs), min(runs, _MOST_ROUNDS)):
        candidates = rows[:, None] * per_row + np.arange(per_row)
        crowding = filled[inputs[..., None], strata[:, candidates]].sum(axis=0)
        chosen.append(rows * per_row + crowding.argmin(axis=1))
        np.add.at(filled, (inputs, strata[:, chosen[-1]]), 1)
    order = rng.permutation(np.concatenate(chosen))
    return {name: column[order] for name, column in pool.items()}


def _ranks(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From 0, with equal values in a random order."""
    return np.lexsort([rng.random(len(values)), values]).argsort()
