"""What a result says in words."""

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import deciding_rules
from vitalfew.core.dataset import Sample
from vitalfew.core.errors import listing
from vitalfew.result import Finding

REFERENCES = [
    "Chang, J. and Lee, H. K. H. (2015). Variable selection via a multi-stage strategy. "
    "Journal of Applied Statistics 42(4). doi:10.1080/02664763.2014.985640",
    "Chipman, H., George, E. and McCulloch, R. (2010). BART: Bayesian additive regression trees. "
    "Annals of Applied Statistics 4, 266-298.",
    "Gramacy, R. B. and Lee, H. K. H. (2008). Bayesian treed Gaussian process models with an "
    "application to computer modeling. Journal of the American Statistical Association 103, "
    "1119-1130.",
]
NEXT_STEP = "Compare with the method gp before you discard an input."
EVIDENCE_MEANINGS = {
    1: "median rank of the total effect",
    2: "drop in the main effect when the input is shuffled",
}
# By whether rule 1 and rule 2 pick the input.
NOTES = {
    (True, True): "picked by both rules",
    (True, False): "picked by rule 1 only",
    (False, True): "picked by rule 2 only",
    (False, False): "passed the screen; picked by neither rule",
}


def trust(disputed: list[str]) -> str:
    agreement = f"disagree on {listing(disputed)}" if disputed else "agree"
    return (
        "This method sets no bound on false picks, and it can miss an input whose effect rises "
        f"and falls. Its two stopping rules {agreement}."
    )


def findings(
    sample: Sample, screen: Screen, options: ChangLeeOptions, tied: list[str], *, is_quick: bool
) -> list[Finding]:
    found = []
    if is_quick:
        text = "Made at quick effort: chains this short are for trying things out."
        found.append(Finding("quick_effort", text))
    if options.sens_rows and len(sample.y) > options.sens_rows:
        text = f"tgp saw a random {options.sens_rows} of the {len(sample.y)} rows."
        found.append(Finding("rows_sampled", text))
    if gaps := list(sample.X.columns[sample.X.isna().any()]):
        text = f"Missing values were filled with the median in {listing(gaps)}."
        found.append(Finding("missing_values", text))
    if many := [name for name, c in sample.X.select_dtypes("category").items() if c.nunique() > 2]:
        text = f"The levels of {listing(map(str, many))} were treated as numbers."
        found.append(Finding("levels_as_numbers", text))
    if kept_and_tied := [name for name in screen.kept if name in tied]:
        text = (
            f"tgp treats {listing(kept_and_tied)} as independent over their whole ranges. Their "
            "ranks thus rest partly on predictions where the study's constraints, mixtures or "
            "correlations put no runs. The method gp respects those."
        )
        found.append(Finding("ties_ignored", text))
    if len(deciding_rules(screen, options)) > 1:
        text = (
            "The screen kept every input, and rule 1 then picks any input whose rank is steady, a "
            "steadily low one too. So a selected input had to pass rule 2 as well."
        )
        found.append(Finding("both_rules_needed", text, is_warning=False))
    return found


def methods_text(screen: Screen, options: ChangLeeOptions, *, has_alm: bool) -> str:
    share = f"{len(screen.kept)} of {len(screen.kept) + len(screen.discarded)} inputs"
    bart = f"BART (Chipman et al., 2010; R package {options.bart_package})"
    screening = (
        f"In place of its screen by {bart}, {share} were chosen beforehand."
        if options.keep_inputs
        else f"Split counts from {options.bart_runs} runs of {bart} with {options.bart_trees} "
        f"trees, together with linear association, kept {share}."
    )
    sampling = (
        f"In each of {options.alm_rounds} rounds, the simulator was then run where BART's "
        f"{options.alm_interval:.0%} interval was widest among {options.alm_candidates:,} random "
        "candidates. "
    )
    rules = " and ".join(f"rule {rule}" for rule in deciding_rules(screen, options))
    return (
        f"Inputs were selected by the multi-stage strategy of Chang and Lee (2015). {screening} "
        f"{sampling if has_alm else ''}"
        f"Sensitivity indices came from {options.sens_replicates} fits of a treed Gaussian process "
        f"(Gramacy and Lee, 2008; R package tgp). Selected inputs had to pass stopping {rules}."
    )
