"""The result in sentences, for a scientist who does not know the method."""

from collections.abc import Iterator

from vitalfew.core.errors import listing
from vitalfew.core.shares import percent
from vitalfew.gp.diagnostics import likely_codes, likely_outputs
from vitalfew.gp.indices.shares import Shares
from vitalfew.gp.selection.designs import aliased
from vitalfew.gp.selection.outcome import Selection
from vitalfew.gp.selection.products import ALL_PAIRS_UP_TO
from vitalfew.result import Finding

GOOD_FIT, POOR_FIT, EXACT_FIT = 0.9, 0.6, 0.999  # cross-validated R2
FEW_ROWS = 20

EVIDENCE_MEANING = (
    "log10 of the Bayes factor for an effect, given the other inputs: "
    "below 0 speaks against one, and each step of 1 is ten times the support"
)
_REFERENCES = [
    "Rasmussen and Williams (2006). Gaussian Processes for Machine Learning. MIT Press.",
    "Minka (2001). Expectation propagation for approximate Bayesian inference. Proceedings of the "
    "17th Conference on Uncertainty in Artificial Intelligence, 362-369.",
    "Azzini, Mara and Rosati (2021). Comparison of two sets of Monte Carlo estimators of Sobol' "
    "indices. Environmental Modelling & Software 144, 105167.",
]
_OF_COPIES = (
    "Linkletter, Bingham, Hengartner, Higdon and Ye (2006). Variable selection for Gaussian "
    "process models in computer experiments. Technometrics 48, 478-490."
)
_OF_DESIGNS = (
    "Lenth (1989). Quick and easy analysis of unreplicated factorials. Technometrics 31, 469-473."
)
_OF_SERIES = (
    "Lamboni, Monod and Makowski (2011). Multivariate sensitivity analysis to measure global "
    "contribution of input factors in dynamic models. Reliability Engineering & System Safety 96, "
    "450-459."
)


def notes(selection: Selection) -> dict[str, str]:
    return (
        dict.fromkeys(selection.near_misses, "near miss")
        | {name: f"stand-in for {twin}" for name, (twin, _) in selection.stand_ins.items()}
        | {name: f"fills the gaps of {gappy}" for name, gappy in selection.gap_fillers.items()}
    )


def trust(selection: Selection, rate: float) -> str:
    rows, explained = _rows(selection), selection.explained
    if not selection.selected:
        return (
            "No input stands out from chance, so the ranking is only a best guess. The response "
            f"may be noise, or its causes too weak to show in {len(selection.sample.y)} {rows}."
        )
    picks = f"The chance that any selected input is a false pick is held to {100 * rate:.3g}%."
    share = f"{percent(explained)} of the variance of new {rows}"
    if explained >= GOOD_FIT:
        return f"The model predicts {share}. {picks}"
    return f"The model predicts {share}; the rest is noise, or effects that it misses. {picks}"


def next_step(selection: Selection) -> str:
    rows = _rows(selection)
    if selection.near_misses and selection.explained < EXACT_FIT:
        return f"Add {rows} to settle the near misses: {listing(selection.near_misses, 4)}."
    if not selection.selected or selection.explained < GOOD_FIT:
        return (
            f"Add {rows} before discarding any input, and check whether the response is noisy or "
            "depends on something that is not among the inputs."
        )
    if selection.space:
        return "Fix the other inputs as in reduced_inputs.csv, and study the selected ones."
    return "Concentrate on the selected inputs. To show cause, vary them in an experiment."


def findings(shares: Shares) -> list[Finding]:
    selection = shares.selection
    of_table = [] if selection.space else _of_table(shares)
    return [*_of_fit(selection), *of_table, *_of_scale(selection)]


def _of_fit(selection: Selection) -> Iterator[Finding]:
    sample, rows, names = selection.sample, _rows(selection), selection.inputs.names
    if selection.selected and selection.explained < POOR_FIT:
        yield Finding(
            "poor_fit",
            f"The model predicts only {percent(selection.explained)} of the variance. Unless the "
            "rest is noise, inputs may be missing from the selection.",
        )
    if selection.is_design and (twins := aliased(selection.inputs, selection.chosen)):
        yield Finding(
            "aliases",
            f"This design cannot tell the effects of {listing(names[j] for j in twins)} from "
            "interactions of other selected inputs. They were taken to act alone, so one may be a "
            "false pick. Add runs that break the pattern, such as a fold-over.",
        )
    if len(sample.y) < FEW_ROWS and not (selection.selected and selection.explained > GOOD_FIT):
        yield Finding(
            "few_rows", f"With {len(sample.y)} {rows}, only very strong effects can show."
        )
    if len(names) > ALL_PAIRS_UP_TO:
        yield Finding(
            "pairs_shortlisted",
            f"With over {ALL_PAIRS_UP_TO} inputs, only a shortlist was paired with all the others. "
            "Two inputs that act only together may have been missed.",
            is_warning=False,
        )


def _of_table(shares: Shares) -> Iterator[Finding]:
    selection, names = shares.selection, shares.selection.inputs.names
    sample, structure = selection.sample, selection.structure
    if outputs := likely_outputs(selection):
        yield Finding(
            "likely_output",
            f"The other columns predict {listing(outputs)} almost exactly. If that is an output "
            "and not an input, leave it out with --exclude or --inputs.",
        )
    if codes := likely_codes(selection):
        yield Finding(
            "likely_codes",
            f"Neighbouring values of {listing(codes)} have unrelated effects. If these numbers are "
            "codes with no order, name them under --categorical: a curve through them misleads.",
        )
    if related := shares.dependence.among_selected:
        yield Finding(
            "dependent_inputs",
            "Selected inputs depend on each other, most of all "
            f"{listing(names[j] for j in related[:2])}. "
            "An input's total is then what is lost without it, and its first order what it "
            "predicts alone, which can be more. One may be the proxy of another.",
        )
    for name, gappy in selection.gap_fillers.items():
        yield Finding(
            "gap_filler",
            f"{name} predicts only where {gappy} is missing, so it was not selected.",
            is_warning=False,
        )
    if len(selection.wild_rows):
        values = listing(f"{value:g}" for value in sample.y[selection.wild_rows])
        yield Finding(
            "wild_values",
            f"Wild values of {sample.response}, which no input explains, were set aside: {values}. "
            "The answer describes the other rows. Check them for mistakes.",
        )
    if structure:
        how = "drift in the rows' order" if structure.serial else "come in blocks or replicates"
        yield Finding(
            "dependent_rows",
            f"The rows are not independent: they {how}. The tests and the R2 allow for that.",
            is_warning=False,
        )


def _of_scale(selection: Selection) -> Iterator[Finding]:
    """What the indices are shares of."""
    response, kind = selection.sample.response, selection.emulator.surfaces[0].link.warp.kind
    text = f"Shares are of the whole variance of {response} on its own scale, noise included."
    if selection.expansion.positions is not None:
        text += " Each position counts by its variance."
    elif kind == "logit":
        text += " It has two values, so the model gives the probability of the higher one."
    elif kind != "plain":
        scale = "a shifted logarithmic scale" if kind == "log" else "the asinh scale"
        text += f" It was fitted on {scale}."
    yield Finding("scale", text, is_warning=False)


def methods_text(selection: Selection, rate: float) -> str:
    n_rows, n_inputs = selection.sample.X.shape
    test = (
        "it had a significant contrast by Lenth's method (Lenth, 1989)"
        if selection.is_design
        else "it beat shuffled copies of itself (after Linkletter et al., 2006), given the others,"
    )
    over = "stated" if selection.space else "observed"
    text = (
        f"We screened {n_inputs} inputs on {n_rows} {_rows(selection)} with vitalfew. The model "
        "was a polynomial in all inputs under a heavy-tailed shrinkage prior, fitted by "
        "expectation propagation (Minka, 2001), with a Gaussian process in the leading inputs "
        "where that improved it (Rasmussen and Williams, 2006). "
        f"An input was selected if {test} at a family-wise false-alarm rate of "
        f"{100 * rate:.3g}%. Sobol indices (Azzini et al., 2021) are posterior medians with 95% "
        f"intervals, as shares of the response's whole variance over the inputs' {over} "
        "distributions."
    )
    if selection.expansion.positions is not None:
        text += (
            " A series was modelled by its principal components, and their indices weighted by "
            "variance (Lamboni et al., 2011)."
        )
    return text


def references(selection: Selection) -> list[str]:
    of_series = [] if selection.expansion.positions is None else [_OF_SERIES]
    return [*_REFERENCES, _OF_DESIGNS if selection.is_design else _OF_COPIES, *of_series]


def _rows(selection: Selection) -> str:
    return "runs" if selection.space else "rows"
