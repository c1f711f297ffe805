"""Each published figure beside ours and beside gp, with a verdict by fixed rules."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vitalfew.core.errors import listing
from vitalfew.paper import published
from vitalfew.result import Result, Table
from vitalfew.simulators.builtin import BUILTINS

RULES = (
    "A number reproduces within 5%, and partly within 15%. A list reproduces if the two share 80% "
    "of their inputs, and partly from 50%. Where the truth is known, that must hold for the true "
    "inputs alone too, and any inert input matches any other. "
    "A table of ranks reproduces if 80% of its median ranks agree within 3, and partly from 50%. "
    "A rate reproduces if 80% of the designs or seeds do, and partly from 50%."
)
_CLOSE_SHARE, _NEAR_SHARE = 0.8, 0.5
_FINAL_PICKS = "Picks of rule 1 after ALM"
_MOST_NAMED = 10


@dataclass(frozen=True)
class Row:
    item: str
    published: str
    ours: str
    gp: str = ""
    verdict: str = ""


@dataclass(frozen=True)
class CrimeErrors:
    fives: dict[str, list[str]]
    errors: dict[str, float]  # residual variances by model, and ten-fold errors by whose five
    tgp_rows: int | None  # where tgp did not see them all


def example_rows(name: str, ours: Result, gp: Result, runs: int, gp_runs: int) -> list[Row]:
    true, rows = _true_inputs(name), []
    for item, (theirs, found) in _stages(name, ours).items():
        by_gp = _score(_numbered(gp.selected), true) if item == _FINAL_PICKS else ""
        verdict = _by_share(_likeness(theirs, found, true)) if theirs else ""
        rows.append(Row(item, _published(theirs, true), _score(found, true), by_gp, verdict))
    paper = published.EXAMPLES[name]
    runs_row = Row("Simulator runs", str(paper.runs), str(runs), f"{gp_runs}, with the check")
    return [*rows, _rank_row(paper, ours), runs_row]


def rate_rows(name: str, repeats: list[Result]) -> list[Row]:
    """For each stage, how often each true input is in its list, and how often it reproduces."""
    true, stages, rows = _true_inputs(name), [_stages(name, ours) for ours in repeats], []
    for item, (theirs, _) in stages[0].items():
        lists = [stage[item][1] for stage in stages if item in stage]
        counts = ", ".join(f"x{j}: {sum(j in found for found in lists)}" for j in sorted(true))
        inert = np.mean([len(set(found) - true) for found in lists])
        ours, verdict = f"{counts}; {inert:.1f} inert on average", ""
        if theirs:
            alike = sum(_likeness(theirs, found, true) >= _CLOSE_SHARE for found in lists)
            ours, verdict = f"reproduces with {alike}. {ours}", _by_share(alike / len(lists))
        rows.append(
            Row(f"{item}, of {len(lists)} seeds", _published(theirs, true), ours, "", verdict)
        )
    return rows


def survival_row(survival: pd.DataFrame) -> Row:
    """From one example's rows of `survival_table`."""
    kept, designs = survival.set_index("input")["kept"].to_dict(), survival["designs"].iloc[0]
    ours = ", ".join(f"{name}: {count}" for name, count in kept.items())
    item = f"True inputs that pass the screen, of {designs} new designs"
    return Row(item, "all, in its one design", ours, verdict=_by_share(kept["all"] / designs))


def _stages(name: str, ours: Result) -> dict[str, tuple[list[int] | None, list[int]]]:
    """Each list of inputs that an example yields: the paper's, if it reports one, and ours."""
    paper, count = published.EXAMPLES[name], len(_true_inputs(name))
    stages: dict[str, tuple[list[int] | None, list[int]]] = {}
    if ours.details["screened"]:
        stages["The 30 kept"] = paper.by_main_effect, _numbered(ours.details["kept"])
    first = _figure(ours, "sensitivity_before_alm").sort_values("median", ascending=False)
    for panel, order in [("Main", paper.by_main_effect), ("Total", paper.by_total_effect)]:
        found = _numbered(first[first["panel"] == f"{panel} effect"]["label"])
        item = f"Figure {paper.number}: the top {count} by {panel.lower()} effect"
        stages[item] = order[:count], found[:count]
    for rule, picked in ours.details["picks"].items():
        stages[f"Picks of {rule}"] = paper.picks.get(rule), _numbered(picked)
    return stages


def _true_inputs(name: str) -> set[int]:
    return {column + 1 for column in BUILTINS[name].active}


def _published(theirs: list[int] | None, true: set[int]) -> str:
    return _score(theirs, true) if theirs else "not reported"


def published_tables(name: str, ours: Result) -> list[Table]:
    """What is too long for a row: the lists of 30, and the paper's table of ranks."""
    paper = published.EXAMPLES.get(name)
    kept = {
        "published": _joined(paper.by_main_effect if paper else published.CRIME_KEPT),
        "here": _joined(_numbered(ours.details["kept"])),
    }
    lists = pd.DataFrame(kept.items(), columns=["list", "inputs"])
    kept_table = Table("kept", "The 30 kept", "The inputs that pass the BART screen.", lists)
    tables = [kept_table] if ours.details["screened"] else []
    if paper:
        ranks = pd.DataFrame(paper.ranks).add_prefix("x")
        ranks.insert(0, "replicate", ranks.index + 1)
        caption = "The ranks of the paper's picks after ALM. Ours follow, in the same form."
        tables.append(Table("published", f"Table {paper.number}, as published", caption, ranks))
    return tables


def crime_rows(ours: Result, gp: Result, measured: CrimeErrors) -> list[Row]:
    fives, errors, tgp_rows = measured.fives, measured.errors, measured.tgp_rows
    rows = [_list_row("The 30 kept", published.CRIME_KEPT, _numbered(ours.details["kept"]))]
    rows.append(replace(crime_picks_row(ours), gp=_joined(_numbered(gp.selected))))
    for model, value in published.CRIME_RESIDUAL_VARIANCES.items():
        item = f"Residual variance: {model} on the paper's {30 if model == 'least-squares' else 5}"
        if model == "tgp" and tgp_rows:
            figure = f"{errors[model]:.4f}, on {tgp_rows} rows"
            rows.append(Row(item, str(value), figure, verdict="not comparable"))
        else:
            rows.append(_number_row(item, value, errors[model], ".4f"))
    for whose, (_, value) in published.CRIME_FIVES.items():
        item = f"Ten-fold BART error: {whose}'s five ({', '.join(fives[whose])})"
        rows.append(_number_row(item, value, errors[whose], ".4f"))

    def own(method: str) -> str:
        return f"{errors[method]:.4f} ({', '.join(fives[method])})"

    return [
        *rows,
        Row("Ten-fold BART error: chang-lee's top five", "", own("chang-lee"), own("gp")),
        Row("Ten-fold BART error: cp-bootstrap's top five", "", own("cp-bootstrap")),
    ]


def crime_picks_row(ours: Result) -> Row:
    paper_five = published.CRIME_FIVES["paper"][0]
    return _list_row("Figure 3: picks of rule 1", paper_five, _numbered(ours.selected))


def cp_rows(name: str, ours: Result, gp: Result) -> list[Row]:
    item, count = "Promising models from 500 resamples", ours.details["promising_models"]
    if name in ("fire-rescue", "ericsson"):
        figure = f"{count}, on synthetic data"
        models = Row(item, str(published.PROMISING_MODELS[name]), figure, verdict="not comparable")
    else:
        models = _number_row(item, published.PROMISING_MODELS[name], count, "d")
    chosen = (listing(result.selected, 15) or "none" for result in (ours, gp))
    return [models, Row("Inputs selected", "not reported", *chosen)]


def _rank_row(paper: published.Example, ours: Result) -> Row:
    median = ours.selection.set_index("input")["evidence"]
    pairs = {j: (np.median(ranks), median[f"x{j}"]) for j, ranks in paper.ranks.items()}
    theirs, found = (
        ", ".join(f"x{j}: {pair[side]:g}".replace("nan", "lost") for j, pair in pairs.items())
        for side in (0, 1)
    )
    share = np.mean([abs(a - b) <= 3 for a, b in pairs.values()])
    return Row(
        f"Table {paper.number}: median ranks", theirs, found, verdict=_by_share(float(share))
    )


def _list_row(item: str, theirs: list[int], ours: list[int]) -> Row:
    shared = f"{_joined(ours) or 'none'} ({len(set(theirs) & set(ours))} in common)"
    return Row(item, _joined(theirs), shared, verdict=_by_share(_overlap(theirs, ours)))


def _number_row(item: str, theirs: float, ours: float, spec: str) -> Row:
    gap = abs(ours / theirs - 1)
    return Row(item, str(theirs), format(ours, spec), verdict=_verdict(gap <= 0.05, gap <= 0.15))


def _score(found: list[int], true: set[int]) -> str:
    missed, false = true.difference(found), set(found) - true
    parts = [f"{len(true) - len(missed)} of {len(true)} true"]
    parts += [f"misses {_joined(missed)}"] if 0 < len(missed) < len(true) else []
    named = f" ({_joined(false)})" if len(false) <= _MOST_NAMED else ""
    parts += [f"{len(false)} inert{named}"] if false else []
    return "; ".join(parts)


def _overlap(first: Collection[int], second: Collection[int]) -> float:
    return len(set(first) & set(second)) / max(len(first), len(second), 1)


def _likeness(theirs: list[int], ours: list[int], true: set[int]) -> float:
    """Which inert inputs a list holds is chance, but not how many."""
    hits = [true.intersection(picks) for picks in (theirs, ours)]
    inert = min(len(set(picks) - true) for picks in (theirs, ours))
    whole = (len(hits[0] & hits[1]) + inert) / max(len(theirs), len(ours))
    return min(_overlap(*hits), whole)


def _by_share(share: float) -> str:
    return _verdict(share >= _CLOSE_SHARE, share >= _NEAR_SHARE)


def _verdict(is_close: bool, is_near: bool) -> str:
    return "reproduces" if is_close else "partly" if is_near else "does not reproduce"


def _figure(result: Result, name: str) -> pd.DataFrame:
    return next(figure.data for figure in result.figures if figure.name == name)


def _numbered(names: Iterable[str]) -> list[int]:
    return [int(name.removeprefix("x")) for name in names]


def _joined(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))
