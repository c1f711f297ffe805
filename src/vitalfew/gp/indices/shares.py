"""Every input's share of the response's whole variance, with a 95% interval."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from vitalfew.gp.indices.dependence import Dependence, predicted_alone
from vitalfew.gp.indices.leading import Split, stacked
from vitalfew.gp.indices.misfit import Misfit
from vitalfew.gp.indices.population import Declared, DependentRows, Population
from vitalfew.gp.indices.sobol import Sobol
from vitalfew.gp.model.assess import N_DRAWS
from vitalfew.gp.model.link import Z_95
from vitalfew.gp.selection.outcome import Selection

INDEX_COLUMNS = [kind + end for kind in ("first_order", "total") for end in ("", "_low", "_high")]
PAIR_COLUMNS = ["input", "other_input", "share", "share_low", "share_high"]
SMALLEST_INTERACTION = 0.002
_LEADING = 12  # inputs that are integrated, beside those of the process
_LEADING_SHARE = 0.005
_MOST_PAIRS = 10
_MONOTONE = 0.8  # agreement of the response's changes with the input's


def interval(draws: np.ndarray) -> np.ndarray:
    """The median and the 95% limits over the last axis, which they replace."""
    return np.moveaxis(np.quantile(draws, [0.5, 0.025, 0.975], axis=-1, method="weibull"), 0, -1)


class Shares:
    """`noise` is a simulator's measured noise variance, summed over a series' positions."""

    def __init__(self, selection: Selection, seed: int, noise: float | None = None) -> None:
        self.selection, rng = selection, np.random.default_rng([seed, 1])
        inputs, space = selection.inputs, selection.space
        self.models = [component.model for component in selection.components]
        self.dependence = Dependence(inputs, [] if space else selection.chosen)
        self.leading = self._choose_leading()
        if space:
            self.population: Population = Declared(inputs, space, self.leading, rng)
        elif self.dependence.among_selected:
            self.population = DependentRows(self.dependence, self.leading, rng)
        else:
            self.population = Population(inputs, self.leading, rng)
        self.splits = [Split(model, inputs.encoding, self.leading) for model in self.models]
        self.slopes = np.array([split.slopes(self.population.points[0]) for split in self.splits])
        mean, draws = stacked(self.splits, slice(1)), stacked(self.splits, slice(None))
        self.sobol = Sobol(mean, draws, self.population)
        self.effects = [self.sobol.effect([place]) for place in range(len(self.leading))]
        self._is_noise_known = noise is not None
        self._add_up(noise, rng)

    @cached_property
    def table(self) -> pd.DataFrame:
        """By input, the largest total first."""
        inputs, components = self.selection.inputs, self.selection.components
        first_order = interval(self._first_order / self.whole)
        missed = self._misfit.of_each() * (1 - self.dependence.shares[:, None])
        total = self._with_misfit(self._total, missed)
        unshrunk = self._unshrunk_limits()
        joint = np.quantile((self._total - self._first_order + missed) / self.whole, 0.8, axis=1)
        first_order[:, 2] = np.maximum(first_order[:, 2], unshrunk)
        total[:, 2] = np.maximum(total[:, 2], unshrunk + joint)
        scores = np.array([model.y for model in self.models])
        related = np.flatnonzero(self.dependence.is_related)
        if self.dependence.among_selected:
            related = np.union1d(related, self.selection.chosen)
        first_order[related] = predicted_alone(inputs, related, scores)
        for j, (twin, _) in components[0].stand_ins.items():
            if j not in self.selection.chosen:  # either of the two may be the cause
                total[j, 2] = max(total[j, 2], total[twin, 2])
        for j, share in self.selection.wild_suspects.items():
            total[j, 2] = max(total[j, 2], share)
        indices = np.hstack([first_order, total]).clip(0, 1)
        table = pd.DataFrame(indices, inputs.names, INDEX_COLUMNS).assign(
            direction=self._directions()
        )
        return table.sort_values(["total", "first_order"], ascending=False, kind="stable")

    def of_group(self, names: Iterable[str]) -> pd.Series:
        """The indices of several inputs together."""
        members = np.flatnonzero(np.isin(self.selection.inputs.names, list(names))).tolist()
        first_order, total = self._of_members(members)
        indices = (
            interval(first_order / self.whole),
            self._with_misfit(total, self._misfit.of_any(members)),
        )
        return pd.Series(np.concatenate(indices).clip(0, 1), INDEX_COLUMNS)

    @property
    def selected_share(self) -> float:
        """What the selected inputs explain by themselves."""
        chosen = self.selection.chosen
        others = np.delete(np.arange(len(self.selection.inputs)), chosen).tolist()
        left = (self._of_members(others)[1] + self._unexplained) / self.whole
        return float(np.clip(1 - np.median(left), 0, 1)) if chosen else 0

    @property
    def unexplained(self) -> float:
        """The share that is noise, or effects that the model misses."""
        return float(np.median(self._unexplained / self.whole))

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """The strongest pairs of leading inputs that are independent of all others."""
        joint = [np.median((e.total - e.first_order) / self.whole) for e in self.effects]
        free = [
            place
            for place, j in enumerate(self.leading)
            if joint[place] > SMALLEST_INTERACTION / 2
            and j in self.selection.chosen
            and not (self.dependence.is_related[j] or self.population.tied_to([place]))
        ]
        likely = sorted(combinations(free, 2), key=lambda pair: -joint[pair[0]] * joint[pair[1]])
        names = [self.selection.inputs.names[j] for j in self.leading]
        rows = [
            [names[i], names[k], *interval(self.sobol.interaction(i, k) / self.whole)]
            for i, k in likely[:_MOST_PAIRS]
        ]
        pairs = pd.DataFrame(rows, columns=PAIR_COLUMNS).sort_values("share", ascending=False)
        return pairs[pairs["share"] >= SMALLEST_INTERACTION].reset_index(drop=True)

    def _choose_leading(self) -> list[int]:
        inputs, space = self.selection.inputs, self.selection.space
        sizes = sum(model.y.var() * model.shrinkage.sizes for model in self.models)
        sizes = sizes / np.sum([model.y.var() for model in self.models])
        ranked = np.argsort(-sizes, kind="stable").tolist()
        leading = {j for model in self.models for j in model.surface.process.inputs}
        leading |= {j for j in ranked[:_LEADING] if sizes[j] > _LEADING_SHARE} | {ranked[0]}
        leading |= set(self.dependence.among_selected)
        if space:
            leading |= set(np.flatnonzero(np.isin(inputs.names, space.tied)).tolist())
        return [j for j in ranked if j in leading]

    def _add_up(self, noise: float | None, rng: np.random.Generator) -> None:
        """Variances by input and draw, and the whole variance that they are shares of."""
        selection, n_inputs = self.selection, len(self.selection.inputs)
        first_order, total = np.zeros((2, n_inputs, N_DRAWS))
        unexplained = np.full(N_DRAWS, selection.expansion.remainder.sum())
        self.whole, self._line = self.sobol.variance.copy(), np.zeros((n_inputs, N_DRAWS))
        for split, (alone, with_others) in zip(self.splits, self.slopes, strict=True):
            minor, draws = split.minor, split.of_minor[:, 1:]
            first_order += alone * minor.sum_by_input(draws**2 * ~minor.is_pair[:, None], n_inputs)
            total += with_others * minor.sum_by_input(draws**2, n_inputs)
            is_line = ~minor.is_pair & (minor.degrees[:, 0] == 1)
            self._line[minor.inputs[is_line, 0]] = with_others * (draws * np.abs(draws))[is_line]
            self.whole += with_others * np.sum(draws**2, axis=0)
            posterior = split.model.shrinkage.posterior
            freedom = posterior.noise * posterior.trace + 4
            unexplained += split.model.unexplained * freedom / rng.chisquare(freedom, N_DRAWS)
        total *= 1 - self.dependence.shares[:, None]

        for j, effect in zip(self.leading, self.effects, strict=True):
            variance = effect.error + self.population.sampling_variance(j, effect.kurtosis)
            factors = np.exp(np.sqrt(variance) * rng.standard_normal(N_DRAWS))
            first_order[j] += effect.first_order * factors
            total[j] += effect.total * factors
            self._line[j] += effect.agreement * effect.total * factors
            self.whole += effect.total * (factors - 1)
        observed = sum(model.y.var() for model in self.models) + selection.expansion.remainder.sum()
        if self.dependence.among_selected:  # the minor terms overlap the leading ones
            self.whole = np.full(N_DRAWS, observed)
        else:
            self.whole = np.maximum(self.whole + unexplained, total.max(axis=0))
        self._first_order, self._total, self._unexplained = first_order, total, unexplained

        found = np.sum((total - first_order).clip(0), axis=0) / 2
        found += np.delete(total, selection.chosen, axis=0).sum(axis=0)
        self._misfit = Misfit.draw(
            self.models, unexplained, noise, not selection.space, found, total, rng
        )
        self.whole += self._misfit.unseen

    def _of_members(self, members: list[int]) -> np.ndarray:
        """The modelled first-order and total variance of a set of inputs, (2, draws)."""
        variances = np.zeros((2, N_DRAWS))
        if moving := np.flatnonzero(np.isin(self.leading, members)).tolist():
            effect = self.sobol.effect(moving)
            variances += [effect.first_order, effect.total]
        for split, slopes in zip(self.splits, self.slopes, strict=True):
            minor, own = split.minor, 1 - self.dependence.shares[split.minor.inputs[:, 0]]
            counted = np.stack([minor.within(members), minor.involving(members)]) * own
            variances += slopes[:, None] * (counted @ split.of_minor[:, 1:] ** 2)
        return variances

    def _with_misfit(self, total: np.ndarray, missed: np.ndarray) -> np.ndarray:
        """Misfit that may only be noise raises the upper limit, but not the estimate."""
        limits = interval((total + missed) / self.whole)
        if not self._is_noise_known:
            limits[..., :2] = interval(total / self.whole)[..., :2]
        return limits

    def _unshrunk_limits(self) -> np.ndarray:
        """Upper limits that do not rest on the prior, which takes most inputs to be minor.

        Without them, an input that matters but is not yet selected would get too low a limit.
        """
        limits = np.zeros(len(self.selection.inputs))
        for model, (_, slope) in zip(self.models, self.slopes, strict=True):
            terms, cavities = model.shrinkage.terms, model.shrinkage.cavities
            is_line = ~terms.is_pair & (terms.degrees[:, 0] == 1)
            is_line &= ~terms.involving(self.selection.chosen)
            reach = np.abs(cavities.means) + Z_95 * np.sqrt(cavities.variances)
            limits[terms.inputs[is_line, 0]] += slope * reach[is_line] ** 2
        limits *= (1 - self.dependence.shares) / np.median(self.whole)
        # No input can add more than all the others leave.
        left = self.unexplained + 1 - self.selection.explained
        return np.minimum(limits, np.median(self._total / self.whole, axis=1) + left)

    def _directions(self) -> np.ndarray:
        """Where the effect is surely of one sign, and nearly monotone."""
        middle, low, high = interval(self._line / (self._total + 1e-300)).T
        rises, falls = (middle > _MONOTONE) & (low > 0), (middle < -_MONOTONE) & (high < 0)
        directions = np.select([rises, falls], ["rises", "falls"], "")
        directions[list(self.selection.inputs.levels)] = ""
        return directions if self.selection.expansion.positions is None else np.full(len(low), "")
