"""What a result says in words."""

from scipy.special import fdtrc

from vitalfew.core.errors import listing
from vitalfew.cp_bootstrap.bootstrap import Bootstrap

REFERENCES = [
    "Cheng, R. C. H. (2009). Computer intensive statistical model building. In Advancing the "
    "Frontiers of Simulation, 43-63. Springer.",
    "Mallows, C. L. (1973). Some comments on Cp. Technometrics, 15, 661-675.",
]
FEW_SPARE_ROWS = 10
POOR_R_SQUARED = 0.5
SIGNIFICANCE = 0.05


def trust(run: Bootstrap) -> str:
    cp, size = run.cp[run.best], run.sizes[run.best]
    fit = (
        f"fits well enough: its Cp of {cp:.2f} does not exceed its size of {size}"
        if run.fits_well
        else f"shows signs of bias: its Cp of {cp:.2f} exceeds its size of {size}"
    )
    return (
        f"The best model for your data {fit}. It is {'a' if run.clear_winner else 'not a'} clear "
        f"winner: it is the best in {run.frequency[run.best]:.1%} of the resamples, and its "
        f"strongest rival in {run.rival_frequency:.1%}. Cp looks for a model without bias and does "
        "not control false picks, so some selected inputs may be inert. It sees only straight-line "
        "effects, and can miss an input that acts through a curve or an interaction."
    )


def next_step(run: Bootstrap) -> str:
    if not run.fits_well:
        return (
            "Lower t_threshold or raise n_resamples, so that larger models are tried. Correlated "
            "inputs can all have small t-values and be dropped together, though one is needed."
        )
    if run.clear_winner:
        return "Check with the method gp that no curve or interaction was missed."
    return (
        "Rely on the inputs with an inclusion frequency near 1 rather than on one model. More "
        "rows would settle the others, and the method gp also finds curves and interactions."
    )


def warnings(run: Bootstrap, incomplete: list[str], first_method: str | None) -> list[str]:
    full, found = run.full, []
    slopes = full.width - 1
    p_value = fdtrc(slopes, full.spare_rows, full.explained_squares / slopes)
    if p_value > SIGNIFICANCE:
        found.append(
            f"All inputs together explain no more than chance would (F-test, p = {p_value:.2f}), "
            "so any selected input may be a false pick."
        )
    elif full.r_squared() < POOR_R_SQUARED:
        found.append(
            f"A linear model with every input explains only {full.r_squared():.0%} of the "
            "variance. The rest is noise, or effects that this method cannot see."
        )
    if full.spare_rows < FEW_SPARE_ROWS:
        found.append(
            f"The rows outnumber the coefficients by only {full.spare_rows}, so the error "
            "variance, on which every Cp rests, is poorly known."
        )
    if incomplete:
        found.append(
            f"Missing values of {listing(incomplete)} were replaced by the input's mean, so that "
            "no row was lost. That weakens the evidence for those inputs."
        )
    if first_method:
        found.append(
            f"Only the {len(full.factors) - 1} inputs that {first_method} kept were studied. The "
            "frequencies ignore that first selection, so they overstate the certainty."
        )
    return found


def methods_text(run: Bootstrap, first_method: str | None) -> str:
    options, full = run.options, run.full
    source = f" that {first_method} had kept" if first_method else ""
    estimate = "maximum-likelihood" if options.variance == "mle" else "unbiased"
    rule = (
        "the lowest Cp"
        if options.criterion == "min-cp"
        else "the fewest coefficients p among those with Cp <= p, with ties going to the lower "
        f"Cp; where none had Cp <= p ({run.biased_share:.0%} of the resamples), the lowest Cp "
        "decided"
    )
    return (
        "Inputs were screened by Cheng's (2009) bootstrap of Mallows' (1973) Cp. A linear model "
        f"in the {len(full.factors) - 1} inputs{source} was fitted to {full.rows:,} rows, and "
        f"{options.n_resamples:,} parametric resamples were drawn with the {estimate} estimate of "
        f"the error variance. Keeping the factors with |t| > {options.t_threshold:.3g} in the "
        f"data and in each resample gave {len(run.cp):,} promising models; the intercept "
        f"{'was always kept' if options.keep_intercept else 'counted as a factor'}. The best "
        f"model for the data and for each resample was the one with {rule}."
    )
