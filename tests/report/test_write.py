import base64
import csv
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from report.examples import AWKWARD_NAMES, result_of, source_of, table_of, warnings_of

import vitalfew
from vitalfew.core.errors import UserError
from vitalfew.report.figures import plot
from vitalfew.report.files import written_files
from vitalfew.report.read import read_report
from vitalfew.report.source import InputInfo
from vitalfew.report.summary import summary
from vitalfew.report.write import write_page, write_report
from vitalfew.result import SELECTION_COLUMNS, Figure, load_results, nothing_selected, save_results

INPUTS = ["a", "b", "c", "twin", "fixed"]
NOTES = {"twin": "stand-in for a", "fixed": "left out: constant"}


def study():
    source = source_of(
        inputs={"a": InputInfo("Depth", "m", True, 2.5)},
        settings={"table": {"path": "runs.csv"}, "methods": ["gp"]},
        details={"runs": np.int64(75), "versions": {"snakemake": "9.9"}},
        tables=[table_of("rounds", round=[1, 2], r2=[np.nan, 0.5], stopped=[False, True])],
    )
    gp = result_of(
        INPUTS,
        ["b", "a"],
        kinds=["agreement"],
        totals=[0.6, 0.3, 0.001],
        emulator=b"arrays",
        findings=warnings_of(few_rows="Few rows."),
        groups=pd.DataFrame({"group": ["=soil", "007"], "first_order": 0.1, "total": [0.2, 0.7]}),
        by_position=pd.DataFrame(
            {"position": [1, 2], "input": "b", "first_order": 0.1, "total": 0.2, "variance": 4.0}
        ),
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
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new folder"
    write_report(folder, *study())
    return folder


@pytest.fixture(scope="module")
def written(folder):
    return contents(folder)


def test_the_files(written):
    stems = [f"figures/y_gp_{name}" for name in ("indices", "by-position", "groups", "agreement")]
    assert set(written) == {
        *("selection.csv", "summary.json", "answer.txt", "report.html"),
        *("groups.csv", "indices_by_position.csv", "emulators/y.npz"),
        *("tables/rounds.csv", "tables/y_gp_pairs.csv"),
        *(stem + suffix for stem in stems for suffix in (".png", ".pdf", ".csv")),
    }


def test_selection_has_a_row_per_method_and_input(written):
    rows = list(csv.DictReader(written["selection.csv"].decode("utf-8-sig").splitlines()))
    assert list(rows[0]) == SELECTION_COLUMNS
    assert [row["input"] for row in rows] == 2 * INPUTS
    assert [row["selected"] for row in rows[:5]] == ["true", "true", "false", "false", "false"]
    assert [row["rank"] for row in rows[:5]] == ["2", "1", "3", "", ""]


def test_the_summary_can_be_had_without_writing(written):
    assert json.loads(written["summary.json"]) == summary(*study())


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
        "2 of the 3 inputs analysed matter for y: b and Depth.",
        base64.b64encode(written["figures/y_gp_indices.png"]).decode(),
        "Both methods select b.",
        "Few rows.",
        "<td>yes (rank 1)</td>",
        "<td>2.5 m</td>",
        "left out: constant",
        "Title of pairs",
        "<tr class=marked><td>Depth</td><td>yes (rank 2)</td><td>no (rank 3)</td>",
        "Title of rounds",
        'We used <a class="term" href="#term-bart">BART</a>.',
        "Sobol (1993).",
        "The vitalfew developers. vitalfew",
        '<dt id="term-bart">',
        "scipy 1.2.3",
        "<dt>table.path</dt><dd>runs.csv</dd>",
    ]
    places = [page.index(part) for part in in_order]
    assert places == sorted(places)
    assert "Latin hypercube" not in page


def test_groups_and_positions_have_their_files(written):
    assert written["groups.csv"].decode().splitlines() == [
        "response,group,first_order,total",
        "y,'=soil,0.1,0.2",
        "y,007,0.1,0.7",
    ]
    assert written["indices_by_position.csv"].startswith(b"response,position,input,first_order,tot")
    assert b"Total effect by group: 007 70% and =soil 20%." in written["answer.txt"]


def test_a_folder_that_is_read_back_gives_the_same_page(folder, written, tmp_path):
    source, results = read_report(folder)
    assert (results[0].emulator, results[0].groups["group"].tolist()) == (
        b"arrays",
        ["=soil", "007"],
    )
    assert results[1].groups is None
    write_page(tmp_path / "page.html", source, results)
    (again,) = contents(tmp_path).values()
    downloads = rb'"data:[^"]*"'  # pandas 3.0 may read a number's last digit differently
    assert re.sub(downloads, b"", again) == re.sub(downloads, b"", written["report.html"])
    assert results[0].figures[-1].data.to_numpy() == pytest.approx(
        study()[1][0].figures[0].data.to_numpy()
    )


def test_a_folder_of_version_0_2_0_is_read(tmp_path):
    row = {"input": "NA", "selected": True, "rank": 1, "total": 0.9, "note": ""}
    entry = {
        **dict.fromkeys(["answer", "trust", "next_step", "evidence_meaning"], ""),
        **{"response": "y", "method": "gp", "selected": ["NA"], "details": {}, "tables": []},
        "fit": {"r2": 0.9, "meaning": "cross-validated"},
        "warnings": ["Few rows."],
        "figures": [{"path": "figures/y_gp_main-effects_2.png", "title": "T", "caption": ""}],
        "selection": [row],
    }
    study = {"title": "t", "description": [], "seed": 0, "settings": {}, "warnings": []}
    study |= {"format_version": 1, "versions": {"vitalfew": "0.2.0"}, "details": {}, "tables": []}
    (tmp_path / "summary.json").write_text(json.dumps(study | {"results": [entry]}))
    (tmp_path / "figures").mkdir()
    curve = "y,input,part,x\n1,NA,curve,0\n2,NA,curve,1\n"
    (tmp_path / "figures" / "y_gp_main-effects_2.csv").write_text(curve)
    _, (result,) = read_report(tmp_path)
    assert (result.selected, result.warnings) == (["NA"], ["Few rows."])
    (axes,) = plot(result, "main_effects").axes
    assert (axes.get_xlabel(), axes.lines[0].get_xydata().tolist()) == ("NA", [[0, 1], [1, 2]])


def test_a_figure_is_drawn_by_name_with_labels_units_and_log_axes():
    result = result_of(["a", "b"], ["a"], kinds=["curves"], totals=[0.6, 0.3])
    result.figures[0].data["x"] += 1
    inputs = {"a": InputInfo("Depth", "m", is_logarithmic=True)}
    assert plot(result).get_suptitle() == "How much each input matters: y"
    labels = [axes.get_xlabel() for axes in plot(result, "curves", inputs).axes]
    assert labels == ["Depth (m)\n(logarithmic axis)", "b"]
    with pytest.raises(UserError, match=r"no figure 'curve'.*curves"):
        plot(result, "curve")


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
        "Δp",
    ]
    results = [
        result_of(["a"], ["a"], response=name, tables=[table_of("t", index=[index])])
        for index, name in enumerate(responses)
    ]
    write_report(tmp_path, source_of(), results)
    entries = json.loads((tmp_path / "summary.json").read_bytes())["results"]
    assert entries[-1]["tables"][0]["path"] == "tables/delta-p_gp_t.csv"
    for index, entry in enumerate(entries):
        path = entry["tables"][0]["path"]
        assert re.fullmatch(r"tables/[a-z0-9][a-z0-9_-]{,100}\.csv", path)
        assert pd.read_csv(tmp_path / path)["index"].tolist() == [index]


def test_a_rerun_removes_its_stale_files_and_keeps_the_users(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "figures" / "mine.png").write_text("mine")
    write_report(tmp_path, source_of(), [nothing_selected("gp", "z", ["a"], "constant response")])
    ours = {path.name for path in written_files(tmp_path)} - {".written.json"}
    assert ours == {"selection.csv", "answer.txt", "summary.json", "report.html"}
    assert set(contents(tmp_path)) == {*ours, "figures/mine.png"}
    assert "constant response" in (tmp_path / "answer.txt").read_text()


def test_a_users_file_under_one_of_our_names_is_never_replaced(tmp_path):
    (tmp_path / "tables").mkdir()
    mine = {"tables/y_gp_t.csv": b"mine", "groups.csv": b"mine too"}
    for path, content in mine.items():
        (tmp_path / path).write_bytes(content)
    result = result_of(["a"], ["a"], tables=[table_of("t", x=[1])])
    for _ in range(2):
        write_report(tmp_path, source_of(), [result])
    before = contents(tmp_path)
    assert before.items() > {**mine, "tables/y_gp_t_2.csv": b"x\n1\n"}.items()
    result.groups = pd.DataFrame({"group": ["g"], "total": [0.5]})
    with pytest.raises(UserError, match=r"would replace .*groups\.csv"):
        write_report(tmp_path, source_of(), [result])
    assert contents(tmp_path) == before


def test_every_input_is_on_the_page_and_a_long_table_is_cut(tmp_path):
    inputs = [f"x{index}" for index in range(2000)]
    long = table_of("long", value=np.arange(50_000))
    write_report(tmp_path, source_of(), [result_of(inputs, inputs[:300], tables=[long])])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(page) < 300_000
    assert "<td>x1999</td>" in page
    assert "Showing the first 100 of 50,000 rows." in page
    assert len(pd.read_csv(tmp_path / "tables" / "y_gp_long.csv")) == 50_000
    assert len((tmp_path / "answer.txt").read_text().splitlines()) < 30


def test_figures_drawn_on_two_cores_are_the_same_files(tmp_path):
    result = result_of(INPUTS, ["a"])
    result.figures = [Figure(f"f{k}", "steps", f"Number {k}", "", pd.DataFrame()) for k in range(8)]
    for cores in (1, 2):
        write_report(tmp_path / str(cores), source_of(), [result], cores)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
