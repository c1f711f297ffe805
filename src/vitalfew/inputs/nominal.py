"""Nominal values for tied inputs, whose medians need not be valid together."""

import numpy as np

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.block import Block, Columns

# Enough to place the centre within about 0.5% of an input's range.
_DRAWS = 4000


def tied_nominals(block: Block) -> dict[str, float]:
    """A valid point with the declared nominal values, at the centre of what they leave open."""
    declared = {
        spec.name: float(spec.levels.index(spec.nominal) if spec.levels else spec.nominal)
        for spec in block.inputs
        if spec.nominal is not None
    }
    free = [name for name in block.varying if name not in declared]
    rng = np.random.default_rng(0)
    start = block.medians(1) | {name: np.array([value]) for name, value in declared.items()}
    start, is_drawn = block.redraw(start, free, rng)
    if not (is_drawn & block.holds(start)).all():
        raise UserError(
            f"The nominal values of {listing(declared)} leave no point that meets "
            f"{listing(map(str, block.conditions))}. Change or remove them."
        )
    draws, _ = block.redraw({name: x.repeat(_DRAWS) for name, x in start.items()}, free, rng)
    centre = start | {name: _centre(block, name, draws[name]) for name in free}
    if not block.holds(centre).all():
        centre = _nearest(block, draws, centre)
    return {name: float(centre[name][0]) for name in block.varying}


def _centre(block: Block, name: str, draws: np.ndarray) -> np.ndarray:
    """The means of shares sum to one, and their medians do not."""
    if any(name in mixture.names for mixture in block.mixtures):
        marginal = block.marginals[name]
        return draws.mean(keepdims=True).clip(marginal.lower, marginal.upper)

    return np.quantile(draws, [0.5], method="lower")


def _nearest(block: Block, draws: Columns, centre: Columns) -> Columns:
    distances = np.zeros(_DRAWS)
    for name in block.varying:
        probability = block.marginals[name].probability
        distances += (probability(draws[name]) - probability(centre[name])) ** 2
    return {name: column[[distances.argmin()]] for name, column in draws.items()}
