"""Moves inputs to the ends of their ranges, or as near as their ties allow."""

from collections.abc import Sequence

import numpy as np

from vitalfew.inputs.block import Block, Columns
from vitalfew.inputs.definition import Input
from vitalfew.inputs.marginal import Discrete, Marginal

# Where an input has no bound, its end is the quantile this far out.
_OPEN_TAIL = 0.001
# A correlated input's end is this many standard deviations out, given those before it.
_NORMAL_SCORE = 2.5
# The parts of the way to an end that are tried, the furthest first.
_STEPS = np.linspace(1, 0, 33)
# A second pass lets an input use the room that a later one has made.
_PASSES = 2


def random_ends(spec: Input, marginal: Marginal, n: int, rng: np.random.Generator) -> np.ndarray:
    """Levels have no order, so each of them is an end."""
    if spec.levels:
        return marginal.quantile(rng.random(n))
    ends = np.array([marginal.lower, marginal.upper], dtype=float)
    if np.isinf(ends).any() or (spec.is_logarithmic and not ends[0]):
        is_open = np.isinf(ends) | (spec.is_logarithmic & (ends == 0))
        ends = np.where(is_open, marginal.quantile(np.array([_OPEN_TAIL, 1 - _OPEN_TAIL])), ends)
    return rng.choice(ends, n)


def tied_extremes(
    block: Block, values: Columns, moving: Sequence[str], rng: np.random.Generator
) -> Columns:
    """In each row the inputs take turns, in a random order, to go as far as stays valid."""
    n, specs = len(values[moving[0]]), {spec.name: spec for spec in block.inputs}
    ends = {name: random_ends(specs[name], block.marginals[name], n, rng) for name in moving}
    if correlated := [name for name in block.copula.names if name in ends]:
        noise = rng.choice([-_NORMAL_SCORE, _NORMAL_SCORE], (len(correlated), n))
        ends |= block.copula.given_others(values, correlated, noise, rng)
    if not block.conditions:
        return values | ends

    marginals = [block.marginals[name] for name in moving]
    lower, upper = np.array([[m.lower, m.upper] for m in marginals], dtype=float).T
    is_discrete = np.array([isinstance(m, Discrete) for m in marginals])
    numbers = {name: k for k, mixture in enumerate(block.mixtures) for name in mixture.names}
    mixture_of = np.array([numbers.get(name, -1) for name in moving])
    current, target = (np.column_stack([of[name] for name in moving]) for of in (values, ends))
    repeated = {name: np.tile(column, len(_STEPS)) for name, column in values.items()}
    rows, turn_of = np.arange(n), rng.random(current.shape).argsort(axis=1)

    for turn in np.tile(np.arange(len(moving)), _PASSES):
        is_mover = turn_of == turn
        way = (target - current)[is_mover][:, None]
        own = mixture_of[is_mover.argmax(axis=1)][:, None]
        # The later shares of its mixture make up for a share's move, by the room that each has.
        is_partner = (mixture_of == own) & (own >= 0) & (turn_of > turn)
        room = np.where(is_partner, np.where(way > 0, lower, upper.clip(max=1)) - current, 0)
        available = np.abs(room.sum(axis=1, keepdims=True))
        way = np.where(own >= 0, way.clip(-available, available), way)
        move = is_mover * way + room * (np.abs(way) / np.where(available > 0, available, 1))

        trials = (current + _STEPS[:, None, None] * move).clip(lower, upper)
        trials = np.where(is_discrete, trials.round(), trials)
        columns = dict(zip(moving, trials.reshape(-1, len(moving)).T, strict=True))
        is_valid = block.holds(repeated | columns).reshape(len(_STEPS), n)
        is_valid[-1] = True  # staying put
        current = trials[is_valid.argmax(axis=0), rows]
    return values | dict(zip(moving, current.T, strict=True))
