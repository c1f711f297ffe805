"""Stage 2: run the simulator where BART is least sure (section 3.2 of the paper)."""

import numpy as np

from vitalfew.chang_lee import r
from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.core.batches import Proposal
from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.inputs.design import latin_hypercube
from vitalfew.inputs.space import Space

# A batch is chosen among this many of the widest candidates for each of its points.
_SHORTLIST_PER_POINT = 20


def propose(
    runs: Dataset,
    space: Space,
    screens: dict[str, Screen],
    round_number: int,
    options: ChangLeeOptions,
    seed: int,
) -> Proposal:
    """Candidates span all the inputs, while BART sees those kept. Responses take turns."""
    if not screens:
        raise UserError("No response varies, so ALM has nothing to learn from. Check the model.")
    response = list(screens)[(round_number - 1) % len(screens)]
    problem = as_problems(runs, space)[response].restricted_to(screens[response].kept)
    candidates = latin_hypercube(space, options.alm_candidates, seed)
    seen = space.to_unit(candidates)[:, [space.names.index(name) for name in problem.names]]
    _, draws = r.bart(problem.X, problem.y, options, options.alm_trees, seed, seen)
    assert draws is not None
    tail = (1 - options.alm_interval) / 2
    low, high = np.quantile(draws, [tail, 1 - tail], axis=0)
    chosen = widest_spread_out(high - low, seen, options.alm_batch)
    return Proposal(candidates.iloc[chosen], "where BART is least sure")


def widest_spread_out(widths: np.ndarray, candidates: np.ndarray, count: int) -> list[int]:
    """The widest candidate, then each time the wide one farthest from those chosen."""
    shortlist = np.argsort(-widths, kind="stable")[: count * _SHORTLIST_PER_POINT]
    gaps = np.full(len(shortlist), np.inf)
    chosen = []
    for _ in range(count):
        pick = shortlist[gaps.argmax()]
        chosen.append(int(pick))
        gaps = np.minimum(gaps, np.linalg.norm(candidates[shortlist] - candidates[pick], axis=1))
    return chosen
