"""The method's result, from the screen and the stopping rules."""

import pandas as pd

from vitalfew.chang_lee import exhibits, wording
from vitalfew.chang_lee.options import METHOD, ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import Verdicts, deciding_rules
from vitalfew.core.dataset import Sample
from vitalfew.result import Result, nothing_selected, selection_table


def analyse(
    sample: Sample,
    screen: Screen | None,
    stages: list[Verdicts],
    options: ChangLeeOptions,
    tied: list[str],
    provenance: dict[str, object],
) -> Result:
    """`stages` holds the verdicts on the first design and, after ALM, those on all the runs.

    `tied` names the inputs under a constraint, a mixture or a correlation.
    """
    if screen is None:
        reason = sample.obstacle or "constant response in the first design"
        return nothing_selected(METHOD, sample.response, sample.all_inputs, reason)
    has_alm, rules = len(stages) > 1, deciding_rules(screen, options)
    labelled = dict(zip(["before ALM", "after ALM"] if has_alm else [""], stages, strict=True))
    picks = {
        f"rule {rule} {stage}".strip(): _picked(screen, verdicts, rule)
        for stage, verdicts in labelled.items()
        for rule in (1, 2)
    }
    found = _ranked_inputs(screen, stages[-1], rules)
    disputed = set(_picked(screen, stages[-1], 1)) ^ set(_picked(screen, stages[-1], 2))
    last_first = list(reversed(labelled.items()))
    return Result(
        METHOD,
        sample.response,
        selection_table(METHOD, sample.response, sample.all_inputs, found, sample.left_out),
        evidence_meaning=wording.EVIDENCE_MEANINGS[options.rule],
        trust=wording.trust([name for name in found.index if name in disputed]),
        next_step=wording.NEXT_STEP,
        findings=wording.findings(
            sample, screen, options, tied, is_quick=provenance["effort"] == "quick"
        ),
        details={
            "kept": screen.kept,
            "screened": not options.keep_inputs,
            "picks": picks,
            "rule": options.rule,
            "deciding_rules": rules,
            **provenance,
        },
        figures=[exhibits.box_plots(screen, v, rules, stage) for stage, v in last_first],
        tables=[table for stage, v in last_first for table in exhibits.tables(screen, v, stage)],
        methods_text=wording.methods_text(screen, options, has_alm=has_alm),
        references=wording.REFERENCES,
    )


def _picked(screen: Screen, verdicts: Verdicts, rule: int) -> list[str]:
    summary = exhibits.rule_summary(screen, verdicts)
    return summary[summary[f"rule {rule}"]]["input"].tolist()


def _ranked_inputs(screen: Screen, verdicts: Verdicts, rules: list[int]) -> pd.DataFrame:
    """No indices: tgp's are not shares of variance. Discarded inputs rank by their splits."""
    summary = exhibits.rule_summary(screen, verdicts)
    pairs = zip(summary["rule 1"], summary["rule 2"], strict=True)
    columns = {
        "selected": verdicts.passing(rules)[summary.index],
        "evidence": summary["median rank" if rules[0] == 1 else "drop when inert"].to_numpy(),
        "note": [wording.NOTES[pair] for pair in pairs],
    }
    kept = pd.DataFrame(columns, summary["input"].tolist())
    kept = kept.sort_values(["selected", "evidence"], ascending=False, kind="stable")
    return pd.concat([kept, pd.DataFrame({"note": pd.Series(screen.discarded, dtype=str)})])
