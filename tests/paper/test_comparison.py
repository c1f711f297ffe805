import json

import pandas as pd
import pytest
from lab import require_r, vitalfew

from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.paper.compare import _likeness
from vitalfew.paper.crime import error_share
from vitalfew.paper.published import CRIME_FIVES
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
    "sens_rows": 40,
    "rank_ranges": [2],
    "ranks_ignored": [0],
}


@pytest.mark.parametrize(
    ("ours", "likeness"),
    [([1, 2, 3, 4, 77], 1), ([1, 2, 77, 78, 79], 0.5), ([1, 2, 3, 4, *range(70, 76)], 0.5)],
)
def test_other_inert_picks_are_chance_but_misses_and_further_ones_are_not(ours, likeness):
    assert _likeness([1, 2, 3, 4, 99], ours, true={1, 2, 3, 4, 5}) == likeness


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
    crime = table.loc["crime"]
    for whose, (_, error) in CRIME_FIVES.items():
        (ours,) = crime[crime.index.str.contains(f"{whose}'s five")]["ours"]
        assert float(ours) == pytest.approx(error, rel=0.1)
    page = (tmp_path / "paper" / "comparison.html").read_text()
    assert page.count("<img") == 14  # seven parts, by the published method and by gp
    assert "Table 2, as published" in page
    assert "quick effort, with dbarts" in page
