"""The method's result, from the screen and the stopping rules."""

import pandas as pd

from vitalfew.chang_lee import exhibits
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import Verdicts
from vitalfew.core.dataset import Sample
from vitalfew.core.errors import listing
from vitalfew.result import Result, nothing_selected, selection_table

METHOD = "chang-lee"
REFERENCES = [
    "Chang, J. and Lee, H. K. H. (2015). Variable selection via a multi-stage strategy. "
    "Journal of Applied Statistics 42(4). doi:10.1080/02664763.2014.985640",
    "Chipman, H., George, E. and McCulloch, R. (2010). BART: Bayesian additive regression trees. "
    "Annals of Applied Statistics 4, 266-298.",
    "Gramacy, R. B. and Lee, H. K. H. (2008). Bayesian treed Gaussian process models with an "
    "application to computer modeling. Journal of the American Statistical Association 103, "
    "1119-1130.",
]


def analyse(
    sample: Sample,
    screen: Screen | None,
    stages: list[Verdicts],
    options: ChangLeeOptions,
    provenance: dict[str, object],
) -> Result:
    """`stages` holds the verdicts on the first design and, after ALM, those on all the runs."""
    if screen is None:
        reason = sample.obstacle or "constant response in the first design"
        return nothing_selected(METHOD, sample.response, sample.all_inputs, reason)
    labelled = dict(zip(["before ALM", "after ALM"] if stages[1:] else [""], stages, strict=True))
    picks = {
        f"rule {rule} {stage}".strip(): _picked(screen, verdicts, rule)
        for stage, verdicts in labelled.items()
        for rule in (1, 2)
    }
    found = _found(screen, stages[-1], options.rule)
    disputed = set(_picked(screen, stages[-1], 1)) ^ set(_picked(screen, stages[-1], 2))
    in_order = listing(name for name in found.index if name in disputed)
    agreement = f"disagree on {in_order}" if disputed else "agree"
    last_first = list(reversed(labelled.items()))
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, sample.left_out),
        evidence_meaning="median rank of the total effect"
        if options.rule == 1
        else "drop in the main effect when the input is shuffled",
        trust="This method sets no bound on false picks, and it can miss an input whose effect "
        f"rises and falls. Its two stopping rules {agreement}.",
        next_step="Compare with the method gp before you discard an input.",
        warnings=_warnings(sample, screen, options, provenance["effort"]),
        details={"kept": screen.kept, "picks": picks, "rule": options.rule, **provenance},
        figures=[exhibits.box_plots(screen, v, options.rule, stage) for stage, v in last_first],
        tables=[table for stage, v in last_first for table in exhibits.tables(screen, v, stage)],
        methods_text=_methods_text(screen, options, sampled=len(stages) > 1),
        references=REFERENCES,
    )


def _picked(screen: Screen, verdicts: Verdicts, rule: int) -> list[str]:
    summary = exhibits.rule_summary(screen, verdicts)
    return summary[summary[f"rule {rule}"]]["input"].tolist()


def _found(screen: Screen, verdicts: Verdicts, rule: int) -> pd.DataFrame:
    """No indices: tgp's are not shares of variance. Discarded inputs rank by their splits."""
    summary = exhibits.rule_summary(screen, verdicts).set_index("input")
    evidence = "median rank" if rule == 1 else "drop when inert"
    summary = summary.sort_values([f"rule {rule}", evidence], ascending=False, kind="stable")
    picked_by = {
        (True, True): "picked by both rules",
        (True, False): "picked by rule 1 only",
        (False, True): "picked by rule 2 only",
        (False, False): "passed the screen; picked by neither rule",
    }
    notes = [picked_by[pair] for pair in zip(summary["rule 1"], summary["rule 2"], strict=True)]
    kept = pd.DataFrame(
        {"selected": summary[f"rule {rule}"], "evidence": summary[evidence], "note": notes}
    )
    discarded = {name: screen.notes[name] for name in screen.split_counts if name not in kept.index}
    return pd.concat([kept, pd.DataFrame({"note": pd.Series(discarded, dtype=str)})])


def _warnings(
    sample: Sample, screen: Screen, options: ChangLeeOptions, effort: object
) -> list[str]:
    warnings = []
    if effort == "quick":
        warnings.append("Made at quick effort: chains this short are for trying things out.")
    if options.sens_rows and len(sample.y) > options.sens_rows:
        warnings.append(f"tgp saw a random {options.sens_rows} of the {len(sample.y)} rows.")
    if not screen.discarded_some and options.rule == 1:
        warnings.append(
            "The screen kept every input, and rule 1 then picks any input whose rank is steady, "
            "a steadily low one too. Check the picks against rule 2."
        )
    if gaps := list(sample.X.columns[sample.X.isna().any()]):
        warnings.append(f"Missing values were filled with the median in {listing(gaps)}.")
    if many := [name for name, c in sample.X.select_dtypes("category").items() if c.nunique() > 2]:
        warnings.append(f"The levels of {listing(map(str, many))} were treated as numbers.")
    return warnings


def _methods_text(screen: Screen, options: ChangLeeOptions, *, sampled: bool) -> str:
    sampling = (
        f"In each of {options.alm_rounds} rounds, the simulator was then run where BART's "
        f"{options.alm_interval:.0%} interval was widest among {options.alm_candidates:,} Latin "
        "hypercube candidates. "
    )
    return (
        "Inputs were selected by the multi-stage strategy of Chang and Lee (2015). Split counts "
        f"from {options.bart_runs} runs of BART (Chipman et al., 2010; R package "
        f"{options.bart_package}, {options.bart_trees} trees), together with linear association, "
        f"kept {len(screen.kept)} of {len(screen.split_counts)} inputs. "
        f"{sampling if sampled else ''}"
        f"Sensitivity indices came from {options.sens_replicates} fits of a treed Gaussian process "
        f"(Gramacy and Lee, 2008; R package tgp), and stopping rule {options.rule} made the choice."
    )
