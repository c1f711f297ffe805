"""The bound on the share of a response's variance that the discarded inputs cause together."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vitalfew.gp.sampling.bounds import Bounds, difference, exceedance, mean_bounds, ratio, risk_at
from vitalfew.gp.sampling.budget import LEAST_PAIRS
from vitalfew.gp.sampling.response import Response
from vitalfew.gp.sampling.runs import Step

Verdict = Literal["passed", "failed", "inconclusive", "not run"]
Source = Literal["pairs", "predictions", "none"]

FEWEST_FOR_A_BOUND = 4  # pairs
USELESS_BOUND = 0.25  # of the variance: nobody would fix inputs that may cause more
_PAIRS_PER_NEWCOMER = 3


@dataclass(frozen=True)
class Check:
    share: Bounds
    source: Source
    rows: np.ndarray  # the pairs, or the runs that were predicted
    risk: float

    def verdict(self, tolerance: float) -> Verdict:
        if self.source == "none":
            return "not run"
        if len(self.rows) < LEAST_PAIRS:
            return "inconclusive"
        if self.share.high < tolerance:
            return "passed"
        return "failed" if self.share.low > tolerance else "inconclusive"


@dataclass(frozen=True)
class LargestChange:
    """What needs no assumption: at most `exceedance` of all redraws would exceed `size`."""

    size: float  # at any position of a series
    pairs: int
    exceedance: float


def without_runs(share: Bounds) -> Check:
    return Check(share, "none", np.array([], dtype=int), risk_at(1))


def looks_at(response: Response) -> list[Step]:
    """The checks that were planned for the response, alone or with all others."""
    steps = [step for step in response.runs.steps if step.kind == "check"]
    return [step for step in steps if not step.responses or response.name in step.responses]


def check_by_pairs(response: Response, selected: list[str], looks: list[Step]) -> Check | None:
    """From the last of the looks that held only selected inputs, and others that held the same."""
    usable = [step for step in looks if set(step.held) <= set(selected)]
    if not usable:
        return None
    alike = [step for step in usable if set(step.held) == set(usable[-1].held)]
    rows = response.complete(np.concatenate([step.rows for step in alike]))
    if len(rows) < LEAST_PAIRS:
        rows = response.complete(np.concatenate([step.rows for step in usable]))
    if len(rows) < FEWEST_FOR_A_BOUND:
        return None
    risk = risk_at(len(looks))
    squares = _without_newcomers(response, rows, selected)
    return Check(
        share_of(response, squares, risk, _possible(response, selected)), "pairs", rows, risk
    )


def check_by_predictions(response: Response, selected: list[str], errors: np.ndarray) -> Check:
    """Whatever predicts from the selected inputs alone misses all that the others cause.

    `errors` holds such a model's squared error for each run, made without that run.
    """
    rows, risk = response.representative_rows, risk_at(1)
    share = share_of(response, errors[rows], risk, _possible(response, selected))
    return Check(Bounds(share.estimate, 0, share.high), "predictions", rows, risk)


def share_of(response: Response, squares: np.ndarray, risk: float, possible: float = 0) -> Bounds:
    """The mean of the squares less the noise, over the response's variance."""
    caused = difference(mean_bounds(squares, risk, possible), response.noise_bounds(risk))
    return ratio(caused, response.variance_bounds(risk))


def moves_of_discarded(response: Response, selected: list[str]) -> np.ndarray:
    """Every pair of the study, however it was placed, that moved discarded inputs only."""
    return response.runs.keeping(response.pairs("corner", "probe", "hunt", "check"), selected)


def largest_change(response: Response, selected: list[str], check: Check) -> LargestChange | None:
    """Over the check's pairs and all other moves. Only the random ones count as trials."""
    runs, moves = response.runs, moves_of_discarded(response, selected)
    rows = np.union1d(moves, check.rows) if check.source == "pairs" else moves
    if not len(rows):
        return None
    size = float(np.abs(response.y[rows] - response.y[runs.bases[rows]]).max())
    n_random = len(check.rows) if check.source == "pairs" else 0
    return LargestChange(size, len(rows), exceedance(n_random, check.risk))


def _possible(response: Response, selected: list[str]) -> float:
    """A square that the discarded inputs are known to reach, or that any change would have."""
    seen = response.squares[moves_of_discarded(response, selected)].max(initial=0)
    return max(float(seen), response.smallest_square)


def _without_newcomers(response: Response, rows: np.ndarray, selected: list[str]) -> np.ndarray:
    """The squares, less the linear effects of inputs that were selected after the pairs were made.

    Subtracting any function of selected inputs leaves all that the discarded ones cause.
    """
    runs, bases = response.runs, response.runs.bases[rows]
    newcomers = [name for name in selected if len(runs.keeping(rows, [name])) < len(rows)]
    if not (newcomers := newcomers[: len(rows) // _PAIRS_PER_NEWCOMER]):
        return response.squares[rows]
    quantiles = runs.quantiles[newcomers].to_numpy()
    moves, changes = quantiles[rows] - quantiles[bases], response.y[rows] - response.y[bases]
    rest = changes - moves @ np.linalg.lstsq(moves, changes)[0]
    return np.sum(rest**2, axis=1) / 2 * len(rows) / (len(rows) - len(newcomers))
