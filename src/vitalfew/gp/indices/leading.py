"""The emulator in two parts: a function of the leading inputs, and minor terms that just add up."""

from dataclasses import replace

import numpy as np

from vitalfew.gp.indices.sobol import Function
from vitalfew.gp.model.assess import ModelFit
from vitalfew.gp.model.encoding import Encoding


class Split:
    """One component's model. Minor terms are orthonormal, so their variances are their squares."""

    def __init__(self, model: ModelFit, encoding: Encoding, leading: list[int]) -> None:
        shrinkage = model.shrinkage
        is_leading = shrinkage.terms.within(leading) & np.isin(
            np.arange(len(shrinkage.terms)), shrinkage.fitted
        )
        self.model, self.minor = model, shrinkage.terms[~is_leading]
        self.of_minor = model.term_draws[~is_leading]  # (terms, 1 + draws)
        self.surface = replace(
            model.surface, terms=shrinkage.terms[is_leading], of_terms=model.term_draws[is_leading]
        )
        self._minor_sd = np.sqrt(np.sum(self.of_minor[:, 1:] ** 2, axis=0).mean())
        self._in_units = self.surface.link.averaging(
            np.hypot(self._minor_sd, model.latent_noise**0.5)
        )
        self._encoding, self._leading = encoding, leading

    def function(self, columns: slice) -> Function:
        """The response, averaged over the minor terms and the noise: (points, columns)."""
        latent = self.surface.columns(columns).function_of(self._encoding, self._leading)
        return lambda points: self._in_units(latent(points))

    def slopes(self, points: np.ndarray) -> tuple[float, float]:
        """What turns a minor term's square into first-order variance, and into total variance."""
        if self.surface.link.warp.kind == "plain":
            slope = self.surface.link.sd * self.surface.link.warp.width
            return slope**2, slope**2
        latent = self.surface.columns(slice(1)).function_of(self._encoding, self._leading)(points)
        step = self._minor_sd + 1e-3
        slopes = (self._in_units(latent + step) - self._in_units(latent - step)) / (2 * step)
        return float(slopes.mean() ** 2), float(np.mean(slopes**2))


def stacked(splits: list[Split], columns: slice) -> Function:
    """All components at once: (points, components, columns)."""
    functions = [split.function(columns) for split in splits]
    return lambda points: np.stack([function(points) for function in functions], axis=1)
