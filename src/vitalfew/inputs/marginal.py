"""One input's own distribution, as declared and before any tie."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.inputs.definition import OWN_DISTRIBUTIONS, Input

# Keeps an unbounded input finite at the edge of the unit cube.
EDGE = 1e-12
# Quantiles at which a density is searched for its maximum.
_PEAK_GRID = np.linspace(0, 1, 2001)


class Marginal(Protocol):
    """Values are floats. Those of a categorical input are the levels' numbers, from 0."""

    @property
    def lower(self) -> float: ...

    @property
    def upper(self) -> float: ...

    def quantile(self, u: np.ndarray) -> np.ndarray: ...

    def probability(self, x: np.ndarray) -> np.ndarray:
        """The inverse of `quantile`. A discrete value maps to the middle of its share."""


def marginal_of(spec: Input) -> Marginal:
    if spec.levels:
        return Discrete(0, len(spec.levels) - 1)
    if spec.lower is not None and spec.upper is not None:
        if spec.is_fixed or spec.distribution == "integer":
            return Discrete(spec.lower, spec.upper)
        if spec.distribution in ("uniform", "log-uniform") and not spec.is_from_scipy:
            return Uniform(spec.lower, spec.upper, spec.is_logarithmic)
    return FromScipy(spec)


@dataclass(frozen=True)
class Discrete:
    """Equally likely values in steps of one. A fixed input has a single one."""

    lower: float
    upper: float

    @property
    def count(self) -> int:
        return int(self.upper - self.lower) + 1

    def quantile(self, u: np.ndarray) -> np.ndarray:
        return self.lower + np.floor(u * self.count).clip(0, self.count - 1)

    def probability(self, x: np.ndarray) -> np.ndarray:
        return (x - self.lower + 0.5) / self.count


@dataclass(frozen=True)
class Uniform:
    """Uniform in the value or in its logarithm.

    Most inputs are, and SciPy would cost each job 0.7 s to import and each design of 10,000 such
    inputs another second.
    """

    lower: float
    upper: float
    is_logarithmic: bool

    def quantile(self, u: np.ndarray) -> np.ndarray:
        low, high = self._scaled(self.lower), self._scaled(self.upper)
        x = low + (high - low) * u
        # Rounding must never hand the simulator a value past a bound.
        return np.clip(np.exp(x) if self.is_logarithmic else x, self.lower, self.upper)

    def probability(self, x: np.ndarray) -> np.ndarray:
        low, high = self._scaled(self.lower), self._scaled(self.upper)
        return (self._scaled(x) - low) / (high - low)

    @property
    def peak_density(self) -> float:
        width = self._scaled(self.upper) - self._scaled(self.lower)
        return 1 / (width * self.lower if self.is_logarithmic else width)

    def density(self, x: np.ndarray) -> np.ndarray:
        """For values within the bounds."""
        return self.peak_density * (self.lower / x if self.is_logarithmic else np.ones_like(x))

    def _scaled(self, x: Any) -> Any:
        return np.log(x) if self.is_logarithmic else x


class FromScipy:
    """A distribution of `scipy.stats`, truncated to the input's bounds."""

    def __init__(self, spec: Input) -> None:
        # Not frozen, since SciPy takes 0.4 ms to freeze each distribution.
        family, self._parameters = _family_and_parameters(spec)
        start, end = family.support(**self._parameters)
        if np.isnan(start):
            given = listing(f"{key} = {value:g}" for key, value in self._parameters.items())
            raise UserError(f"Input {spec.name!r}: SciPy's {family.name} is undefined at {given}.")
        self.lower = float(start if spec.lower is None else max(start, spec.lower))
        self.upper = float(end if spec.upper is None else min(end, spec.upper))
        bounds = [bound for bound in (spec.lower, spec.upper) if bound is not None]
        is_within = np.allclose(bounds, np.clip(bounds, start, end))
        if spec.is_from_scipy and np.isfinite(end - start) and not is_within:
            raise UserError(
                f"Input {spec.name!r} ({spec.distribution}) lies between {start:g} and {end:g}. "
                "Bounds can only truncate it: loc and scale move and stretch it."
            )
        self._pdf, self._tail, self._inverse_tail = family.pdf, family.cdf, family.ppf
        self._first, self._last = 0.0, 1.0
        if (self.lower, self.upper) != (start, end):
            if family.cdf(self.lower, **self._parameters) > 0.5:
                # In the upper tail the distribution function rounds to 1.
                self._tail, self._inverse_tail = family.sf, family.isf
            self._first, self._last = self._tail([self.lower, self.upper], **self._parameters)
        if self.lower >= self.upper or self._first == self._last:
            raise UserError(
                f"Input {spec.name!r} ({spec.distribution}) has no probability within its bounds."
            )
        if isinstance(spec.nominal, int | float) and not self.lower <= spec.nominal <= self.upper:
            raise UserError(f"Input {spec.name!r} needs a nominal value that it can take.")

    def quantile(self, u: np.ndarray) -> np.ndarray:
        tail = self._first + (self._last - self._first) * u.clip(EDGE, 1 - EDGE)
        return np.clip(self._inverse_tail(tail, **self._parameters), self.lower, self.upper)

    def probability(self, x: np.ndarray) -> np.ndarray:
        return (self._tail(x, **self._parameters) - self._first) / (self._last - self._first)

    @cached_property
    def peak_density(self) -> float:
        return float(self.density(self.quantile(_PEAK_GRID)).max())

    def density(self, x: np.ndarray) -> np.ndarray:
        return self._pdf(x, **self._parameters) / abs(self._last - self._first)


def scipy_family(input_name: str, distribution: str) -> Any:
    from scipy import stats

    family = vars(stats).get(distribution)
    if not isinstance(family, stats.rv_continuous):
        known = [name for name, it in vars(stats).items() if isinstance(it, stats.rv_continuous)]
        raise UserError(
            f"Input {input_name!r} has the distribution {distribution!r}, which is not a "
            f"continuous one of SciPy. {suggest(distribution, [*OWN_DISTRIBUTIONS, *known])}"
        )
    return family


def shape_names(family: Any) -> list[str]:
    return (family.shapes or "").replace(",", " ").split()


def _family_and_parameters(spec: Input) -> tuple[Any, dict[str, float]]:
    if spec.mean is not None and spec.sd is not None:
        if spec.is_logarithmic:
            return scipy_family(spec.name, "lognorm"), {"s": spec.sd, "scale": np.exp(spec.mean)}
        return scipy_family(spec.name, "norm"), {"loc": spec.mean, "scale": spec.sd}
    if spec.mode is not None and spec.lower is not None and spec.upper is not None:
        width = spec.upper - spec.lower
        peak = (spec.mode - spec.lower) / width
        return scipy_family(spec.name, "triang"), {"c": peak, "loc": spec.lower, "scale": width}
    family, given = scipy_family(spec.name, spec.distribution), spec.parameters or {}
    shapes = shape_names(family)
    if not {*shapes} <= given.keys() <= {*shapes, "loc", "scale"}:
        needs = f"needs {' and '.join(shapes)}, and " if shapes else ""
        raise UserError(
            f"Input {spec.name!r}: SciPy's {family.name} {needs}may have loc and scale, but was "
            f"given {listing(given) or 'no parameter'}."
        )
    return family, given
