"""The options of `cp-bootstrap`."""

from dataclasses import dataclass, fields
from math import inf
from numbers import Integral, Real
from typing import Literal, get_args, get_origin

from vitalfew.core.errors import UserError
from vitalfew.core.options import option

Variance = Literal["unbiased", "mle"]
Criterion = Literal["unbiased-min-p", "min-cp"]
DeviceName = Literal["cpu", "gpu"]
MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True)
class CpOptions:
    n_resamples: int = option("The number of bootstrap resamples.", 500, ge=1, le=MOST_RESAMPLES)
    variance: Variance = option(
        "The error variance behind the t-values and the resamples: RSS / (rows - columns), "
        "or RSS / rows, which reproduces Cheng's slides.",
        "unbiased",
    )
    criterion: Criterion = option(
        "The best model: the smallest one with Cp <= p, or the one with the lowest Cp.",
        "unbiased-min-p",
    )
    t_threshold: float = option(
        "A promising model keeps the factors whose |t| is above this.", 3**0.5, gt=0
    )
    keep_intercept: bool = option(
        "Keep the intercept in every model. Otherwise it can be dropped like any factor.", False
    )
    device: DeviceName = option("Where the regressions run. `gpu` needs CuPy and CUDA.", "cpu")

    def __post_init__(self) -> None:
        for each in fields(CpOptions):
            value, choices = getattr(self, each.name), get_args(each.type)
            if get_origin(each.type) is Literal and value not in choices:
                raise UserError(f"{each.name} must be one of {choices}, not {value!r}.")
        if not (isinstance(self.n_resamples, Integral) and 1 <= self.n_resamples <= MOST_RESAMPLES):
            raise UserError(
                f"n_resamples must be a whole number from 1 to {MOST_RESAMPLES:,}, "
                f"not {self.n_resamples!r}."
            )
        if not (isinstance(self.t_threshold, Real) and 0 < self.t_threshold < inf):
            raise UserError(f"t_threshold must be a positive number, not {self.t_threshold!r}.")
        if self.keep_intercept not in (True, False):
            raise UserError(f"keep_intercept must be True or False, not {self.keep_intercept!r}.")
