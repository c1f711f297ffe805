"""The result in sentences, for a scientist who does not know the method."""

from dataclasses import dataclass

import numpy as np

from vitalfew.core.errors import listing
from vitalfew.gp.pairs import ALL_PAIRS_UP_TO
from vitalfew.gp.search import MOST_ACTIVE
from vitalfew.gp.selection import Selection

GOOD_FIT, POOR_FIT = 0.9, 0.6  # cross-validated R2
FEW_ROWS = 20

EVIDENCE_MEANING = (
    "log10 of the Bayes factor for an effect, given the other selected inputs: "
    "below 0 speaks against one, and each step of 1 is ten times the support"
)
REFERENCES = [
    "Rasmussen and Williams (2006). Gaussian Processes for Machine Learning. MIT Press.",
    "Linkletter, Bingham, Hengartner, Higdon and Ye (2006). Variable selection for Gaussian "
    "process models in computer experiments. Technometrics 48, 478-490.",
    "Azzini, Mara and Rosati (2021). Comparison of two sets of Monte Carlo estimators of Sobol' "
    "indices. Environmental Modelling & Software 144, 105167.",
]


@dataclass(frozen=True)
class Wording:
    selection: Selection
    rate: float
    explained: float | None  # None where nothing was selected
    dependent: tuple[str, str] | None
    near_misses: list[str]
    simulated: bool

    @property
    def _rows(self) -> str:
        return "runs" if self.simulated else "rows"

    @property
    def _rate(self) -> str:
        return f"{100 * self.rate:g}%"

    def trust(self) -> str:
        if self.explained is None:
            return (
                "No input stands out from chance. The response may be noise, or its causes may be "
                f"too weak or too intricate to show in {len(self.selection.sample.y)} {self._rows}."
            )
        picks = f"The chance that any selected input is a false pick is held to {self._rate}."
        share = f"{np.floor(1000 * max(self.explained, 0)) / 10:g}% of the response's variance"
        if self.explained >= GOOD_FIT:
            return f"The selected inputs predict {share}, so little is left unexplained. {picks}"
        if self.explained >= POOR_FIT:
            return (
                f"The selected inputs predict {share}. The rest is noise or effects that were not "
                f"found, so weaker inputs may be missing and the indices are rough. {picks}"
            )
        return (
            f"The selected inputs predict only {share}. Unless the rest is noise, inputs may be "
            f"missing and the indices are not to be trusted. {picks}"
        )

    def next_step(self) -> str:
        # What is left of a nearly exact fit is too little to be worth more rows.
        if self.near_misses and (self.explained or 0) < 0.999:
            return f"Add {self._rows} to settle the near misses: {listing(self.near_misses)}."
        if self.explained is None or self.explained < GOOD_FIT:
            return (
                f"Add {self._rows} before discarding any input, and check whether the response "
                "is noisy or depends on something that is not among the inputs."
            )
        if self.simulated:
            return "Fix the other inputs at their nominal values, and study the selected ones."
        return "Concentrate on the selected inputs. To show cause, vary them in an experiment."

    def warnings(self) -> list[str]:
        sample, found = self.selection.sample, []
        if self.explained is not None and self.explained < POOR_FIT:
            found.append(
                f"The surrogate is poor (cross-validated R2 {self.explained:.2f}): inputs may be "
                "missing, and the indices are not to be trusted."
            )
        if self.dependent:
            found.append(
                f"Selected inputs depend on each other (most of all {' and '.join(self.dependent)})"
                ", so Sobol indices would mislead. They are ranked by the loss on leaving each "
                "out, shown as Total; First order is what each predicts alone. In such "
                "a table an input can be selected as the proxy for others that move with it."
            )
        if aliased := self.selection.aliased:
            found.append(
                f"This design cannot tell the effects of {listing(aliased)} from interactions of "
                "other selected inputs. They were taken to act alone, so one may be a false pick, "
                "and the indices are rough. Add runs that break the pattern, such as a fold-over."
            )
        if len(self.selection.wild_rows):
            values = listing(f"{value:g}" for value in sample.y[self.selection.wild_rows])
            found.append(
                f"Wild values of {sample.response} were set aside: {values}. The selection, the "
                f"indices and R2 describe the other {self._rows}. Check them for mistakes."
            )
        n_distinct = len(self.selection.problem.y)
        if n_distinct + len(self.selection.wild_rows) < len(sample.y):
            found.append(
                f"Replicates were averaged, which leaves {n_distinct} distinct {self._rows}."
            )
        if len(sample.y) < FEW_ROWS:
            found.append(f"With {len(sample.y)} {self._rows}, only very strong effects can show.")
        if sample.X.shape[1] > ALL_PAIRS_UP_TO:
            found.append(
                f"With over {ALL_PAIRS_UP_TO} inputs, only a shortlist was paired with all the "
                "others. Two inputs that act only together may have been missed."
            )
        if len(self.selection.selected) >= MOST_ACTIVE:
            found.append(f"The search stops at about {MOST_ACTIVE} inputs. More may matter.")
        return found

    def scale(self) -> str:
        """What the indices are shares of."""
        response = self.selection.sample.response
        if len(np.unique(self.selection.problem.y)) == 2:
            return (
                f"As {response} has two values, the indices refer to the probability of the "
                "higher one. Such a response is hard to predict, even from the right inputs."
            )
        fitted_on = {
            "plain": "",
            "log": ", though it was fitted on a shifted logarithmic scale",
            "asinh": ", though it was fitted on a scale that shortens its tails (asinh)",
        }[self.selection.surrogate.warp.kind]
        return f"The indices refer to {response} on its own scale{fitted_on}."

    def methods_text(self) -> str:
        n_rows, n_inputs = self.selection.sample.X.shape
        text = (
            f"We screened {n_inputs} inputs on {n_rows} {self._rows} with vitalfew's sparse "
            "Gaussian process (Rasmussen and Williams, 2006), whose covariance adds one-input "
            "kernels at five scales to a product kernel and is fitted by restricted likelihood. "
            "An input was selected if, given the other selected inputs, it beat shuffled copies of "
            "itself (after Linkletter et al., 2006) at a family-wise false-alarm rate of "
            f"{self._rate}."
        )
        if self.explained is None:
            return f"{text} None was."
        over = "stated distributions" if self.simulated else "observed marginal distributions"
        importance = (
            "As the selected inputs are dependent, they were ranked by the rise in leave-one-out "
            "error on refitting without each."
            if self.dependent
            else "Sobol indices (Azzini et al., 2021) and their 95% intervals come from "
            f"posterior draws of the surrogate, over the inputs' {over}."
        )
        return (
            f"{text} Of these, {len(self.selection.selected)} passed, with a leave-one-out R2 of "
            f"{self.explained:.3f}. {importance} {self.scale()}"
        )
