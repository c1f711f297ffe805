import json

import numpy as np
import pandas as pd
import pytest
from report.examples import result_of, source_of, warnings_of

from vitalfew.report.contents import Contents, Images
from vitalfew.report.embedded import embedded_figures
from vitalfew.report.input_tables import share_grids
from vitalfew.report.names import Names
from vitalfew.report.overall import Overall
from vitalfew.report.write import write_report
from vitalfew.result import nothing_selected

INPUTS = list("abcd")


def two_responses(**fields):
    return [
        result_of(
            INPUTS, ["a", "b"], response="u", totals=[0.7, 0.2, 0, 0], explained=0.9, **fields
        ),
        result_of(INPUTS, ["b", "c"], response="v", totals=[0.6, 0.005, 0, 0], explained=0.6),
    ]


def test_inputs_are_ranked_by_their_mean_share():
    overall = Overall(two_responses(), Names())
    ranking = overall.ranking.set_index("input")
    assert ranking["mean_total"].to_dict() == pytest.approx(
        {"b": 0.4, "a": 0.35, "c": 0.0025, "d": 0}
    )
    assert ranking.loc["b", ["rank", "largest_total", "largest_for"]].tolist() == [1, 0.6, "v"]
    assert overall.answer == (
        "2 of the 4 inputs matter for one or more of the 2 responses: b and a. "
        "1 more matters a little, under 1%."
    )
    (grid,) = share_grids(overall, Names())
    texts = [[text for text, _ in row] for row in grid.cells]
    assert texts == [["20", "60"], ["70", ""], ["", "<1"]]


def test_one_statement_on_trust_has_the_joint_bound():
    check = {"joint_upper_bound": 0.0312, "confidence": 0.95}
    trust = Overall(two_responses(details={"check": check}), Names()).trust
    assert "60% to 90%" in trust
    assert "least for v" in trust
    assert "at most 3.2% of any response's variance (95% confidence)" in trust


def test_the_chance_of_a_false_pick_adds_up_over_the_responses():
    results = [result_of(INPUTS, ["a"], response=name) for name in "uvw"]
    for result in results:
        result.details["false_alarm_rate"] = 0.05 / 3
    assert "the chance of any false pick is held to 5%" in Overall(results, Names()).trust


def test_picks_for_a_summary_by_another_method_stay_out_of_the_headline(tmp_path):
    series = result_of(INPUTS, ["a"], response="flow", explained=0.9)
    series.details["false_alarm_rate"] = 0.05
    summary = result_of(INPUTS, ["a", "d"], response="flow (mean)", method="cp-bootstrap")
    summary.details.pop("false_alarm_rate", None)
    overall = Overall([series, summary], Names())
    assert overall.selected == ["a"]
    assert overall.answer == "1 of the 4 inputs matters for flow: a."
    assert "In the headline, the chance of any false pick is held to 5%" in overall.trust
    write_report(tmp_path, source_of(), [series, summary])
    assert (
        "(cp-bootstrap) 2 of the 4 inputs matter for flow (mean)"
        in (tmp_path / "answer.txt").read_text()
    )


def test_warnings_are_merged_by_their_code_and_not_their_words():
    results = [
        result_of(INPUTS, ["a"], response=name, findings=warnings_of(gaps=f"{name} has gaps."))
        for name in ("mass missing", "v", "w")
    ]
    results[2].findings += warnings_of(odd="w has gaps.")
    assert Overall(results, Names()).warnings == [
        "For mass missing (and likewise for 2 more): mass missing has gaps.",
        "For w: w has gaps.",
    ]


def test_responses_with_nothing_to_analyse(tmp_path):
    results = [nothing_selected("gp", name, INPUTS, "constant response") for name in "uv"]
    write_report(tmp_path, source_of(), results)
    assert (
        (tmp_path / "answer.txt").read_text().startswith("No input was selected for any of the 2")
    )


def test_heavy_figures_stay_off_the_page_for_all_responses_alike():
    results = [result_of(INPUTS, ["a"], response=n, kinds=["steps", "cp", "boxes"]) for n in "uvw"]
    files = Contents(source_of(), results).figures
    for file in files:
        file.images = Images(bytes(600_000 if file.figure.name == "cp" else 10), b"", (1, 1))
    kept = embedded_figures(files, keep_all=False)
    assert sorted(kept) == [f"figures/{n}_gp_{kind}" for n in "uvw" for kind in ("boxes", "steps")]


def test_thirty_responses_give_one_screen_one_picture_and_one_methods_text(tmp_path):
    inputs, totals = [f"x{number}" for number in range(40)], 0.5 / np.arange(1, 41) ** 2
    results = [
        result_of(
            inputs,
            inputs[k : k + 3],
            response=f"y{k}",
            totals=totals,
            methods_text=f"Fitted with care {k}.",
            findings=warnings_of(**{f"kind_{k % 9}": "Beware."}),
        )
        for k in range(30)
    ]
    write_report(tmp_path, source_of(), results)
    assert len((tmp_path / "answer.txt").read_text().splitlines()) <= 24
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(page) < 400_000
    assert page.count("Fitted with care") == 1
    assert [path.name for path in tmp_path.rglob("*.png")] == ["overall_indices.png"]
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert sorted(summary["overall"]["selected"]) == sorted(inputs[:32])
    assert pd.read_csv(tmp_path / summary["results"][29]["figures"][0]["data"])["label"][0] == "x29"
