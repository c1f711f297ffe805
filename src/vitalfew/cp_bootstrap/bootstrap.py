"""Cheng's three steps, from the full model to the ranked models."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from vitalfew.cp_bootstrap.device import CPU, Device
from vitalfew.cp_bootstrap.extra_rss import ExtraRss, choose_solver
from vitalfew.cp_bootstrap.full_model import FullModel
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.resamples import distinct_models, draw_scores, promising_factors
from vitalfew.cp_bootstrap.search import TOLERANCE, best_model, find_winners

MODEL_COLUMNS = ["rank", "frequency", "size", "cp", "aic", "best", "factors"]


@dataclass(frozen=True)
class Bootstrap:
    """The promising models, the most frequent winner first."""

    full: FullModel
    options: CpOptions
    device: Device
    kept: np.ndarray  # (models, factors)
    sizes: np.ndarray  # in columns
    cp: np.ndarray  # on the data itself
    wins: np.ndarray
    best: int  # the position of the best model for the data itself
    biased_share: float  # of the resamples, whose best model has Cp > p

    @property
    def frequency(self) -> np.ndarray:
        return self.wins / self.options.n_resamples

    @property
    def inclusion(self) -> np.ndarray:
        """For each factor, the share of resamples whose best model holds it."""
        return self.wins @ self.kept / self.options.n_resamples

    @property
    def extra_rss(self) -> np.ndarray:
        return self.cp - 2 * self.sizes + self.full.width

    @cached_property
    def aic(self) -> np.ndarray:
        """n log(RSS / n) + 2p."""
        full = self.full
        log_variance = np.log((full.spare_rows + self.extra_rss) / full.rows)
        return full.rows * (log_variance + 2 * np.log(full.residual_sd)) + 2 * self.sizes

    @property
    def fits_well(self) -> bool:
        return bool(self.cp[self.best] <= self.sizes[self.best] + TOLERANCE)

    @property
    def rival_frequency(self) -> float:
        """That of the most frequent winner other than the best model."""
        return float(np.delete(self.frequency, self.best).max(initial=0))

    @property
    def clear_winner(self) -> bool:
        """The best model wins half of the resamples, and twice as many as any other."""
        return bool(self.frequency[self.best] >= max(0.5, 2 * self.rival_frequency))

    def leading(self, most: int) -> np.ndarray:
        """The positions of the most frequent winners, and of the best model."""
        return np.union1d(np.arange(min(most, len(self.cp))), [self.best])

    def table(self, models: np.ndarray) -> pd.DataFrame:
        names = [factor.name for factor in self.full.factors]
        marks = self.kept[models].tolist()
        factors = [", ".join(compress(names, row)) or "(none)" for row in marks]
        numbers = (column[models] for column in (self.frequency, self.sizes, self.cp, self.aic))
        columns = [models + 1, *numbers, models == self.best, factors]
        return pd.DataFrame(dict(zip(MODEL_COLUMNS, columns, strict=True)))


def run_bootstrap(full: FullModel, options: CpOptions, seed: int, device: Device) -> Bootstrap:
    scores = device.xp.asarray(draw_scores(full, options, seed))
    t = scores @ device.xp.asarray(full.root).T
    own_models = promising_factors(full, options, t, device)
    extra_rss = ExtraRss(full.root, scores, t, own_models[:, full.owners], device)
    del scores, t  # so that the memory shrinks as samples are settled
    kept = distinct_models(own_models)
    columns = kept[:, full.owners]
    winners = find_winners(extra_rss, columns, options.criterion)

    sizes, wins = columns.sum(axis=1), np.bincount(winners.model, minlength=len(kept))
    # Single precision hides the last digits, in which devices differ.
    order = np.lexsort((sizes, winners.cp.astype(np.float32), -wins))
    best = best_model(winners.cp, sizes, options.criterion)
    return Bootstrap(
        full,
        options,
        device,
        kept[order],
        sizes[order],
        winners.cp[order],
        wins[order],
        best=int(np.argmax(order == best)),
        biased_share=float(np.mean(~winners.unbiased)),
    )


def best_factors(full: FullModel, options: CpOptions, seed: int) -> np.ndarray:
    """The factors of the best model for the data itself, without seeking the resamples' winners."""
    scores = draw_scores(full, options, seed)
    kept = distinct_models(promising_factors(full, options, scores @ full.root.T, CPU))
    columns = kept[:, full.owners]
    solver = choose_solver(full.root, scores[:1], columns, CPU)
    parts = CPU.chunks(len(kept), full.width**2)
    extra = np.concatenate([solver.on_all(columns[part])[:, 0] for part in parts])
    sizes = columns.sum(axis=1)
    cp = np.where(sizes < full.width, extra, 0) + 2 * sizes - full.width
    return kept[best_model(cp, sizes, options.criterion)]
