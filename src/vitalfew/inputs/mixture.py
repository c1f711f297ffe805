"""Shares that sum to one: their declared distributions, conditioned on that sum."""

from collections.abc import Mapping, Sequence

import numpy as np

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.definition import Input
from vitalfew.inputs.marginal import FromScipy, Marginal, Uniform

# By how much rounding may move a sum.
TOLERANCE = 1e-9
# Keeps the tilt finite where the sum can only just be reached.
_MOST_LOPSIDED = 0.999


class Mixture:
    def __init__(self, members: list[Input], marginals: Mapping[str, Marginal]) -> None:
        self.names = [spec.name for spec in members]
        self._varying: dict[str, Uniform | FromScipy] = {}
        for spec in members:
            marginal = marginals[spec.name]
            if isinstance(marginal, Uniform | FromScipy):
                self._varying[spec.name] = marginal
            elif spec.levels or not spec.is_fixed:
                raise UserError(f"In {self}, {spec.name!r} must be continuous or fixed.")
            if marginal.lower < 0 or (spec.upper or 0) > 1:
                raise UserError(f"In {self}, {spec.name!r} needs bounds between 0 and 1.")
        least = sum(marginals[name].lower for name in self.names)
        most = sum(marginals[name].upper for name in self.names)
        room = min(1 - least, most - 1)
        if room < (TOLERANCE if self._varying else -TOLERANCE):
            raise UserError(
                f"The bounds in {self} allow sums from {least:g} to {most:g}, which leaves no room "
                "for a sum of one."
            )
        if len(self._varying) == 1:
            raise UserError(
                f"In {self}, only {listing(self._varying)} varies, so the sum decides its value. "
                "Fix it too, or let another share vary."
            )

    def __str__(self) -> str:
        return f"the mixture [{listing(self.names)}]"

    def holds(self, values: Mapping[str, np.ndarray], tolerance: float = TOLERANCE) -> np.ndarray:
        return np.abs(sum(values[name] for name in self.names) - 1.0) <= tolerance

    def propose(
        self, values: Mapping[str, np.ndarray], moving: Sequence[str], rng: np.random.Generator
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """One step of rejection sampling: new values of `moving`, and which rows to accept.

        All but one of the shares are drawn, and the flattest takes what remains. Uniform shares
        are drawn with a density proportional to exp(tilt * x), so that the remainder mostly lies
        within its bounds. The chance of acceptance undoes the tilt, so the draws are exact.
        """
        moving = sorted(moving, key=lambda name: -self._varying[name].peak_density)
        marginals = [self._varying[name] for name in moving]
        total = np.ones(len(values[moving[0]]))
        total -= sum(values[name] for name in self.names if name not in moving)
        lower, upper = _ranges(marginals, total)
        is_tilted = np.array([isinstance(m, Uniform) and not m.is_logarithmic for m in marginals])
        is_tilted[-1] = False
        tilt = _tilt(is_tilted, lower, upper, total)

        shares = np.empty_like(lower)
        for j, marginal in enumerate(marginals[:-1]):
            u = rng.random(len(total))
            if is_tilted[j]:
                shares[j] = _tilted_quantile(u, tilt, lower[j], upper[j])
            else:
                first, last = marginal.probability(lower[j]), marginal.probability(upper[j])
                shares[j] = marginal.quantile(first + (last - first) * u)
        remainder = total - shares[:-1].sum(axis=0)
        shares[-1] = remainder.clip(lower[-1], upper[-1])

        offsets = (shares - np.where(tilt < 0, lower, upper))[~is_tilted].sum(axis=0)
        chance = np.exp(tilt * offsets) * marginals[-1].density(shares[-1])
        accepted = rng.random(len(total)) * marginals[-1].peak_density < chance
        accepted &= np.abs(shares[-1] - remainder) <= TOLERANCE / 1000
        return dict(zip(moving, shares, strict=True)), accepted


def _ranges(marginals: Sequence[Marginal], total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(shares, rows) bounds within which the other shares can still make up the total."""
    lower = np.array([[marginal.lower] for marginal in marginals])
    upper = np.array([[min(marginal.upper, 1)] for marginal in marginals])
    return (
        (total - (upper.sum() - upper)).clip(lower, upper),
        (total - (lower.sum() - lower)).clip(lower, upper),
    )


def _tilt(
    is_tilted: np.ndarray, lower: np.ndarray, upper: np.ndarray, total: np.ndarray
) -> np.ndarray:
    """Roughly the tilt at which most proposals are accepted. It decides only the speed.

    That is the weakest at which the other shares can make up for the tilted ones' expected sum.
    """
    if not is_tilted.any():
        return np.zeros(len(total))
    rest = total - (lower + upper)[is_tilted].sum(axis=0) / 2
    excess = rest - rest.clip(lower[~is_tilted].sum(axis=0), upper[~is_tilted].sum(axis=0))
    widths = (upper - lower)[is_tilted] + TOLERANCE
    lopsided = (2 * excess / widths.sum(axis=0)).clip(-_MOST_LOPSIDED, _MOST_LOPSIDED)
    # A tilted uniform's mean is the Langevin function; this is the Padé form of its inverse.
    per_width = 2 * lopsided * (3 - lopsided**2) / (1 - lopsided**2)
    return per_width * widths.sum(axis=0) / (widths**2).sum(axis=0)


def _tilted_quantile(
    u: np.ndarray, tilt: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    rate = np.maximum(np.abs(tilt), TOLERANCE)
    distance = -np.log1p(u * np.expm1(-rate * (upper - lower))) / rate
    return np.where(tilt < 0, lower + distance, upper - distance).clip(lower, upper)
