"""The options of `cp-bootstrap`."""

from dataclasses import dataclass
from typing import Literal

from vitalfew.options import option

Variance = Literal["unbiased", "mle"]
Criterion = Literal["unbiased-min-p", "min-cp"]
DeviceName = Literal["cpu", "gpu"]


@dataclass(frozen=True)
class CpOptions:
    n_resamples: int = option("The number of bootstrap resamples.", 500, ge=1, le=1_000_000)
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
