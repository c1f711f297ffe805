"""Values of a table's response that are so far out that they can only be mistakes."""

import numpy as np

from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.link import Link
from vitalfew.gp.model.problem import Problem

_WILD = 6.0  # standard deviations
_FEWEST_ROWS, _FEWEST_VALUES = 20, 10
_UNEXPLAINED = 0.6  # of a row's distance from the median


def wild_rows(problem: Problem, fit: ExactFit) -> np.ndarray:
    """The few rows that lie far from all the others, and that the fit cannot explain either."""
    y = problem.y
    if len(y) < _FEWEST_ROWS or len(np.unique(y)) < _FEWEST_VALUES:
        return np.empty(0, dtype=int)
    distances = np.abs(y - np.median(y))
    suspects = np.argsort(-distances, kind="stable")[: 1 + len(y) // 100]
    suspects = suspects[distances[suspects] > _WILD * np.delete(y, suspects).std()]
    if len(suspects):
        residuals, scaled = problem.residuals(fit), problem.scales.apply(fit.scale, y)
        errors = np.abs(residuals.alpha) / np.sqrt(residuals.precisions)
        typical = np.sqrt(np.mean(np.delete(errors, suspects) ** 2))
        link = Link.of_scale(problem.scales, fit.scale, scaled, fit.unexplained)
        missed_by = np.abs(y - link(scaled - residuals.alpha / residuals.precisions))
        is_wild = (errors > _WILD * typical) & (missed_by > _UNEXPLAINED * distances)
        suspects = suspects[is_wild[suspects]]
    return suspects
