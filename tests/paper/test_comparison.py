import json

import pandas as pd
import pytest
from lab import require_r, vitalfew

from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.paper.compare import _likeness, rate_rows
from vitalfew.paper.crime import error_share
from vitalfew.paper.published import CRIME_FIVES, EXAMPLES
from vitalfew.result import Figure, Result
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

MODELS = "Promising models from 500 resamples"
TINY = {
    "bart_package": "dbarts",
    "bart_runs": 1,
    "bart_draws": 50,
    "keep": 1,
    "keep_linear": 1,
    "alm_rounds": 1,
    "sens_replicates": 2,
    "alm_candidates": 50,
    "sens_rows": 40,
    "sens_burn": 2,
    "sens_draws": 2,
    "nn_lhs": 10,
    "rank_ranges": [2],
    "ranks_ignored": [0],
}


@pytest.mark.parametrize(
    ("ours", "likeness"),
    [([1, 2, 3, 4, 77], 1), ([1, 2, 77, 78, 79], 0.5), ([1, 2, 3, 4, *range(70, 76)], 0.5)],
)
def test_other_inert_picks_are_chance_but_misses_and_further_ones_are_not(ours, likeness):
    assert _likeness([1, 2, 3, 4, 99], ours, true={1, 2, 3, 4, 5}) == likeness


def test_repeats_give_rates():
    def repeat(picks):
        labels = [f"x{number}" for number in EXAMPLES["example-1"].by_main_effect]
        boxes = pd.DataFrame({"panel": "Main effect", "label": labels, "median": range(30, 0, -1)})
        figures = [Figure("sensitivity_before_alm", "boxes", "", "", boxes)]
        details = {"screened": False, "picks": {"rule 1 after ALM": picks.split()}}
        return Result("chang-lee", "y", pd.DataFrame(), details=details, figures=figures)

    repeats = map(repeat, ["x1 x9 x10 x43 x88 x89", "x1 x9 x10 x88 x89", "x1 x2 x3 x6"])
    main, _, picks = rate_rows("example-1", list(repeats))
    assert main.verdict == "reproduces"
    assert (picks.item, picks.verdict) == ("Picks of rule 1 after ALM, of 3 seeds", "partly")
    assert picks.ours == (
        "reproduces with 2. x1: 3, x6: 1, x9: 2, x10: 2, x43: 1, x88: 2, x89: 2; "
        "0.7 inert on average"
    )


def test_least_squares_on_the_papers_30_leaves_its_variance(shared_data):
    dataset, _ = load_table(TableOptions(shared_data / "communities.data", ["128"]))
    problem = as_problems(dataset, None)["128"]
    share = error_share("least-squares", problem, {}, ChangLeeOptions(), "full", seed=0)
    assert share * dataset.responses["128"].var() == pytest.approx(0.018, abs=0.0005)


def test_the_whole_reproduction_with_the_shortest_chains(shared_data, tmp_path):
    require_r("dbarts", "tgp")
    flags = ["--out", tmp_path, "--effort", "quick", "--config", f"chang_lee={json.dumps(TINY)}"]
    vitalfew("paper", "paper_body_fat", *flags)
    assert [page.parent.name for page in tmp_path.glob("paper/*/report.html")] == ["body-fat"]

    vitalfew("paper", *flags)
    table = pd.read_csv(tmp_path / "paper" / "comparison.csv").set_index(["part", "item"])
    assert table.loc[("body-fat", MODELS), "verdict"] in ("reproduces", "partly")
    assert table.loc[("ericsson", MODELS), "verdict"] == "not comparable"
    # Two inputs pass so narrow a screen, which cannot pass for the paper's 30.
    assert table.loc[("example-2", "The 30 kept"), "verdict"] == "does not reproduce"
    after = table.loc[("example-1", "Picks of rule 1 after ALM")]
    assert (after["published"], after["gp"]) == ("6 of 7 true; misses 6", "7 of 7 true")
    assert "The 30 kept" not in table.loc["example-1-published-30"].index
    screens = pd.read_csv(tmp_path / "paper" / "screens.csv").set_index(["example", "input"])
    assert screens.loc[("example-1", "all"), ["kept", "designs"]].tolist() == [0, 5]
    crime = table.loc["crime"]
    for whose, (_, error) in CRIME_FIVES.items():
        (ours,) = crime[crime.index.str.contains(f"{whose}'s five")]["ours"]
        assert float(ours) == pytest.approx(error, rel=0.1)
    page = (tmp_path / "paper" / "comparison.html").read_text()
    assert page.count("<img") == 17  # ten parts by the published method, and seven by gp
    assert "Table 2, as published" in page
    assert "quick effort, with dbarts" in page
