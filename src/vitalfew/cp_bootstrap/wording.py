"""What a result says in words."""

from scipy.special import fdtrc

from vitalfew.core.errors import listing
from vitalfew.core.shares import percent
from vitalfew.cp_bootstrap.bootstrap import Bootstrap
from vitalfew.result import Finding

REFERENCES = [
    "Cheng, R. C. H. (2009). Computer intensive statistical model building. In Advancing the "
    "Frontiers of Simulation, 43-63. Springer.",
    "Mallows, C. L. (1973). Some comments on Cp. Technometrics, 15, 661-675.",
]
FEW_SPARE_ROWS = 10
POOR_R_SQUARED = 0.5
SIGNIFICANCE = 0.05
_CROSS_VALIDATION = Finding(
    "cross_validation",
    "The share explained is measured on rows that took no part in the fit or in the choice of the "
    "model. It errs low where there are few more rows than inputs.",
    is_warning=False,
)


def trust(run: Bootstrap) -> str:
    winner = "a clear winner" if run.clear_winner else "not a clear winner"
    return (
        f"The best straight-line model {'fits well enough' if run.fits_well else 'is biased'}, and "
        f"is {winner}: it is the best in {percent(run.frequency[run.best])} of the resamples. This "
        "method can pick inert inputs, and miss one that acts through a curve or an interaction."
    )


def explained_meaning(first_method: str | None) -> str:
    if first_method:
        return f"cross-validated, but with the inputs that {first_method} chose on all the rows"
    return "cross-validated"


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


def findings(
    run: Bootstrap, incomplete: list[str], implied: list[str], first_method: str | None
) -> list[Finding]:
    full, found = run.full, []
    slopes = full.width - 1
    p_value = fdtrc(slopes, full.spare_rows, full.explained_squares / slopes)
    if p_value > SIGNIFICANCE:
        text = (
            f"All inputs together explain no more than chance would (F-test, p = {p_value:.2f}), "
            "so any selected input may be a false pick."
        )
        found.append(Finding("no_better_than_chance", text))
    elif full.r_squared() < POOR_R_SQUARED:
        text = (
            f"A linear model with every input explains only {percent(full.r_squared())} of the "
            "variance. The rest is noise, or effects that this method cannot see."
        )
        found.append(Finding("poor_fit", text))
    if full.spare_rows < FEW_SPARE_ROWS:
        text = (
            f"The rows outnumber the coefficients by only {full.spare_rows}, so the error "
            "variance, on which every Cp rests, is poorly known."
        )
        found.append(Finding("few_spare_rows", text))
    if incomplete:
        text = (
            f"Missing values of {listing(incomplete)} were replaced by the input's mean, so that "
            "no row was lost. That weakens the evidence for those inputs."
        )
        found.append(Finding("missing_values", text))
    if implied:
        text = (
            f"A mixture sums to one, so a linear model leaves out a member: {listing(implied)}. "
            "The effect of each other member is that of trading it for the one left out."
        )
        found.append(Finding("mixture_member_left_out", text))
    if first_method:
        text = (
            f"Only the {len(full.factors) - 1} inputs that {first_method} kept were studied. The "
            "frequencies ignore that first selection, so they overstate the certainty."
        )
        found.append(Finding("preselected_inputs", text))
    return [*found, _cp_finding(run), _CROSS_VALIDATION]


def _cp_finding(run: Bootstrap) -> Finding:
    text = (
        "A model shows no bias if Mallows' Cp does not exceed its number of coefficients. The best "
        f"one has a Cp of {run.cp[run.best]:.2f} and {run.sizes[run.best]} coefficients. Its "
        f"strongest rival wins {percent(run.rival_frequency)} of the resamples."
    )
    return Finding("cp_of_best_model", text, is_warning=False)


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
