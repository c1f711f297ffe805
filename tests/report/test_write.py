import base64
import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
from report.examples import AWKWARD_NAMES, result_of, source_of, table_of

import vitalfew
from vitalfew.report.write import write_report
from vitalfew.result import SELECTION_COLUMNS, load_results, nothing_selected, save_results

INPUTS = ["a", "b", "c", "twin", "fixed"]
NOTES = {"twin": "stand-in for a", "fixed": "left out: constant"}


def study():
    source = source_of(
        settings={"table": {"path": "runs.csv"}, "methods": ["gp"]},
        details={"runs": np.int64(75), "versions": {"snakemake": "9.9"}},
        tables=[table_of("rounds", round=[1, 2], r2=[np.nan, 0.5], stopped=[False, True])],
    )
    gp = result_of(
        INPUTS,
        ["b", "a"],
        kinds=["intervals", "agreement"],
        notes=NOTES,
        explained=0.9,
        details={"versions": {"scipy": "1.2.3"}, "noise": [np.nan, np.inf]},
        tables=[table_of("pairs", first=["a"], size=[0.25])],
        methods_text="We used BART.",
        references=["Sobol (1993)."],
    )
    return source, [gp, result_of(INPUTS, ["b", "c"], method="cp-bootstrap", notes=NOTES)]


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new folder"
    write_report(folder, *study())
    return contents(folder)


def test_the_files(written):
    stems = ["figures/y_gp_intervals", "figures/y_gp_agreement"]
    assert set(written) == {
        *("selection.csv", "summary.json", "answer.txt", "report.html"),
        *("tables/rounds.csv", "tables/y_gp_pairs.csv"),
        *(stem + suffix for stem in stems for suffix in (".png", ".pdf", ".csv")),
    }


def test_selection_has_a_row_per_method_and_input(written):
    rows = list(csv.DictReader(written["selection.csv"].decode("utf-8-sig").splitlines()))
    assert list(rows[0]) == SELECTION_COLUMNS
    assert [row["input"] for row in rows] == 2 * INPUTS
    assert [row["selected"] for row in rows[:5]] == ["true", "true", "false", "false", "false"]
    assert [row["rank"] for row in rows[:5]] == ["2", "1", "3", "", ""]


def test_the_summary_is_strict_json(written):
    summary = json.loads(written["summary.json"], parse_constant=pytest.fail)
    assert (summary["format_version"], summary["seed"], summary["details"]["runs"]) == (1, 0, 75)
    assert summary["versions"]["vitalfew"] == vitalfew.__version__
    assert summary["versions"]["snakemake"] == "9.9"
    gp, cp = summary["results"]
    assert (gp["selected"], cp["selected"]) == (["b", "a"], ["b", "c"])
    assert (gp["fit"]["r2"], gp["details"]["noise"]) == (0.9, [None, None])
    assert [row["rank"] for row in gp["selection"]] == [2, 1, 3, None, None]
    assert {entry["path"] for entry in gp["figures"] + gp["tables"]} < set(written)


def test_the_page_leads_with_the_answer_and_embeds_the_saved_figures(written):
    page = written["report.html"].decode()
    in_order = [
        "2 of the 4 inputs analysed matter for y: b and a.",
        "Both methods select b. Only gp selects a. Only cp-bootstrap selects c.",
        "<tr class=marked><td>a</td><td>✓ yes (rank 2)</td><td>no (rank 3)</td></tr>",
        base64.b64encode(written["figures/y_gp_intervals.png"]).decode(),
        "twin: <i>stand-in for a</i>",
        "Title of pairs",
        "<b>fixed</b>: constant</li>",
        "Title of rounds",
        "We used BART.",
        "Sobol (1993).",
        "<dt>BART</dt>",
        "scipy 1.2.3",
        "<dt>table.path</dt><dd>runs.csv</dd>",
    ]
    places = [page.index(part) for part in in_order]
    assert places == sorted(places)
    assert "<dt>Latin hypercube</dt>" not in page


def test_saved_and_reloaded_results_give_the_same_bytes(written, tmp_path):
    source, results = study()
    save_results(tmp_path / "results.json", results)
    write_report(tmp_path / "out", source, load_results(tmp_path / "results.json"))
    assert contents(tmp_path / "out") == written


def test_any_response_gets_safe_files_of_its_own(tmp_path):
    responses = [
        "../../y",
        "y",
        "Y",
        "温度",
        "圧力",
        "con",
        "a" * 400,
        "a" * 401,
        *AWKWARD_NAMES[:4],
    ]
    results = [
        result_of(["a"], ["a"], response=name, tables=[table_of("t", index=[index])])
        for index, name in enumerate(responses)
    ]
    write_report(tmp_path, source_of(), results)
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    for index, entry in enumerate(summary["results"]):
        path = entry["tables"][0]["path"]
        assert re.fullmatch(r"tables/[a-z0-9][a-z0-9_-]{,100}\.csv", path)
        assert pd.read_csv(tmp_path / path)["index"].tolist() == [index]


def test_a_rerun_removes_its_stale_files_and_keeps_the_users(tmp_path):
    write_report(tmp_path, *study())
    (tmp_path / "figures" / "mine.png").write_text("mine")
    write_report(tmp_path, source_of(), [nothing_selected("gp", "z", ["a"], "constant response")])
    assert [path for path in contents(tmp_path) if "/" in path] == ["figures/mine.png"]
    assert (tmp_path / "tables").is_dir()
    assert "constant response" in (tmp_path / "answer.txt").read_text()


def test_many_inputs_and_rows_leave_the_page_small(tmp_path):
    inputs = [f"x{index}" for index in range(5000)]
    long = table_of("long", value=np.arange(50_000))
    write_report(tmp_path, source_of(), [result_of(inputs, inputs[:300], tables=[long])])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(page) < 200_000
    assert "Showing the first 100 of 50,000 rows." in page
    assert len(pd.read_csv(tmp_path / "tables" / "y_gp_long.csv")) == 50_000
    assert len((tmp_path / "answer.txt").read_text().splitlines()) < 30


def test_figures_drawn_on_two_cores_are_the_same_files(tmp_path):
    results = [
        result_of(INPUTS[: 2 + number % 3], ["a"], response=f"y{number}", kinds=["intervals"])
        for number in range(16)
    ]
    for cores in (1, 2):
        write_report(tmp_path / str(cores), source_of(), results, cores)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
