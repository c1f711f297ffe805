"""Designed tables, in which shuffling has little power but the design itself decides."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import gammaln

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.rows import row_hashes

_MOST_LEVELS = 5
_SMALL, _LARGEST = 32, 512  # rows
_MOST_PRODUCTS = 5000
_SKEW = 10.0  # rows squared x the squared correlation that a few failed runs may cause
_LEAST_COMPLETE = 0.9  # of a saturated design, after failed runs
_LEVEL = 0.9  # as a share of the false-alarm rate; the rest is for the error of the simulation
_SIMULATIONS = (4000, 40_000)  # the fewest, and the most that a low rate gets
_ROUNDING = 1e-5  # of the response's standard deviation: contrasts have single precision
_CLEAR_CHANGE = 5  # units of the response's last digit
_BY_CHANCE = 1e-3


@dataclass(frozen=True)
class Factorial:
    """An orthogonal design that is small, or in which main effects have aliases."""

    mains: np.ndarray  # (effects, rows), each of length 1
    products: np.ndarray  # those that no main effect resembles, the ones with owners first
    owners: list[tuple[int, ...]]  # the inputs that each main effect, then product, stands for

    @classmethod
    def find(cls, inputs: Inputs) -> Factorial | None:
        n_rows, which = inputs.n_rows, range(len(inputs))
        if not _LEAST_COMPLETE * len(inputs) < n_rows <= _LARGEST or np.isnan(inputs.values).any():
            return None
        if any(len(np.unique(values)) > _MOST_LEVELS for values in inputs.values):
            return None
        lines = [_unit(inputs.test_functions(j, 1)) for j in which]
        mains = np.vstack(lines)
        owners: list[tuple[int, ...]] = [(j,) for j in which for _ in lines[j]]
        if np.max((mains @ mains.T - np.eye(len(mains))) ** 2) > min(_SKEW / n_rows**2, 0.05):
            return None
        pairs = list(combinations(range(len(mains)), 2))[:_MOST_PRODUCTS]
        pairs += [(a, a) for a in range(len(mains)) if owners[a][0] not in inputs.levels]
        products = _unit(np.array([mains[a] * mains[b] for a, b in pairs]).reshape(-1, n_rows))
        on_mains = (products @ mains.T) ** 2
        if n_rows > _SMALL and on_mains.max(initial=0) < 0.8:
            return None

        # A product names its inputs only if no main effect and no other product resembles it.
        is_free = (on_mains.sum(axis=1) < 0.1) & products.any(axis=1)
        free = products[is_free]
        is_clear = np.sum((free @ free.T) ** 2, axis=1) < 1.1
        named = np.array(pairs).reshape(-1, 2)[is_free][is_clear]
        owners += [owners[a] + owners[b] for a, b in named]
        return cls(mains, np.vstack([free[is_clear], free[~is_clear]]), owners)

    def active(self, y: np.ndarray, rate: float, rng: np.random.Generator) -> list[int]:
        """Lenth's (1989) method, with a simulated limit for the largest named contrast."""
        y = (y - y.mean()) / y.std()
        contrasts, owners = self._contrasts(y)
        count = int(np.clip(2 / rate, *_SIMULATIONS))
        if len(np.unique(y)) <= 3:  # the contrasts of so coarse a response are far from normal
            noise = rng.permuted(np.tile(y, (count, 1)), axis=1)
        else:
            noise = rng.standard_normal((count, len(y)))
        by_chance = _ratios(noise @ contrasts.T)[:, : len(owners)].max(axis=1)
        limit = np.quantile(by_chance, 1 - _LEVEL * rate, method="higher") * (1 + 1e-3)
        ratios = _ratios(y[None] @ contrasts.T)[0, : len(owners)]
        return sorted({j for k in np.flatnonzero(ratios > limit) for j in owners[k]})

    def _contrasts(self, y: np.ndarray) -> tuple[np.ndarray, list[tuple[int, ...]]]:
        """An orthonormal basis, (rows - 1, rows), and the owners of its first vectors.

        Strong effects go first, so that after a failed run they do not leak into the others.
        """
        vectors = np.vstack([self.mains, self.products, np.eye(len(y))])
        order = [*np.argsort(-np.abs(self.mains @ y)), *range(len(self.mains), len(vectors))]
        basis, owners = np.full((1, len(y)), len(y) ** -0.5), []
        for k in order:
            rest, is_named = vectors[k] - basis @ vectors[k] @ basis, k < len(self.owners)
            if len(basis) < len(y) and rest @ rest > (0.25 if is_named else 1e-6):
                basis = np.vstack([basis, rest / np.linalg.norm(rest)])
                owners += [self.owners[k]] if is_named else []
        return basis[1:], owners


def _ratios(contrasts: np.ndarray) -> np.ndarray:
    """Each row's sizes over its pseudo standard error."""
    sizes = np.sort(np.abs(contrasts), axis=1)
    n_small = np.sum(sizes <= 3.75 * np.median(sizes, axis=1, keepdims=True), axis=1)
    middle = np.column_stack([(n_small - 1) // 2, n_small // 2])
    errors = 1.5 * np.take_along_axis(sizes, middle, axis=1).mean(axis=1, keepdims=True)
    return np.abs(contrasts) / np.maximum(errors, _ROUNDING)


def aliased(inputs: Inputs, selected: list[int]) -> list[int]:
    """The selected inputs of a factorial design whose values the other selected ones fix."""

    def n_cells(which: list[int]) -> int:
        return np.unique(inputs.values[which], axis=1).shape[1]

    if len(selected) < 3:
        return []
    return [j for j in selected if n_cells([k for k in selected if k != j]) == n_cells(selected)]


def proved_by_pairs(inputs: Inputs, y: np.ndarray) -> list[int]:
    """The inputs that changed a noise-free response when they alone were moved.

    The response counts as noise-free if other such moves left it exactly as it was, more often
    than noise of that size could.
    """
    if any(len(np.unique(values)) == len(y) for values in inputs.values[:2]):
        return []
    hashes = row_hashes(inputs.values)
    whole = hashes.sum(axis=0)
    repeated, n_repeats = _changes(whole, y)
    if repeated > 0:
        return []
    changes, n_moves = np.array([_changes(whole - own, y) for own in hashes]).T
    if not changes.any():
        return []
    is_silent = (changes == 0) & (n_moves > n_repeats)
    resolution = _resolution(y)
    is_proved = changes > _CLEAR_CHANGE * resolution
    if not is_proved.any():
        return []
    n_ties = n_repeats + np.sum(n_moves[is_silent] - n_repeats)
    n_moved, n_silent = np.sum(n_moves > n_repeats), is_silent.sum()
    choices = gammaln(n_moved + 1) - gammaln(n_silent + 1) - gammaln(n_moved - n_silent + 1)
    chance = choices + n_ties * np.log(resolution / np.median(changes[changes > 0]))
    return np.flatnonzero(is_proved).tolist() if chance < np.log(_BY_CHANCE) else []


def _changes(keys: np.ndarray, y: np.ndarray) -> tuple[float, int]:
    """The largest change of the response among rows with one key, and the number of such pairs."""
    order = np.argsort(keys, kind="stable")
    is_pair = keys[order[1:]] == keys[order[:-1]]
    return float(np.abs(np.diff(y[order]))[is_pair].max(initial=0)), int(is_pair.sum())


def _resolution(y: np.ndarray) -> float:
    """The unit of the last digit in which the values differ."""
    above = np.unique(y - y.min())
    for unit in 10.0 ** (np.floor(np.log10(above[-1])) - np.arange(8)):
        if np.allclose(above / unit, np.round(above / unit), rtol=0, atol=1e-4):
            break
    return float(unit if len(above) > 2 else above[-1])


def _unit(vectors: np.ndarray) -> np.ndarray:
    """Centred and of length 1, or 0 if constant."""
    centred = vectors - vectors.mean(axis=1, keepdims=True, dtype=float)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return centred / np.where(lengths > 1e-6, lengths, np.inf)
