import shutil
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lab import vitalfew as command

import vitalfew
from vitalfew.cli.main import main
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

INPUTS = {"a": [0, 1], "b": [0, 1], "soil": {"levels": ["clay", "sand"]}}
NEW = "site;soil;b;a\nnorth;sand;0,1;0,25\nsouth;clay;0,9;0,5\nfar;clay;0,5;3\n"


def model(a, b, soil):
    return {"y": 2 * a + (soil == "sand"), "flow": np.array([a, a + b])}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predict")
    vitalfew.run(model, INPUTS, budget=30, max_rounds=1, out=folder)
    (folder / "new.csv").write_text(NEW)
    return folder


def test_predict_writes_each_response_with_its_interval_and_marks_points_outside(out, capsys):
    main(["predict", str(out), str(out / "new.csv")])
    printed = capsys.readouterr()
    table = pd.read_csv(StringIO(printed.out), keep_default_na=False).set_index("site")
    assert table["y_predicted"][:2].tolist() == pytest.approx([1.5, 1.0], abs=0.05)
    assert table.filter(regex=r"flow.*predicted").loc["south"].tolist() == pytest.approx(
        [0.5, 1.4], abs=0.05
    )
    assert (
        (table["y_low"] <= table["y_predicted"]) & (table["y_predicted"] <= table["y_high"])
    ).all()
    assert table["outside"].tolist() == ["", "", "a"]
    assert "1 of 3 points" in printed.err


def test_predict_writes_only_a_new_file(out, tmp_path):
    flags = ["predict", str(out), str(out / "new.csv"), "--response", "y", "--out"]
    main([*flags, str(tmp_path / "p.csv")])
    columns = list(pd.read_csv(tmp_path / "p.csv"))
    assert columns[4:] == ["y_predicted", "y_sd", "y_low", "y_high", "outside"]
    with pytest.raises(SystemExit, match="exists"):
        main([*flags, str(out / "new.csv")])
    assert (out / "new.csv").read_text() == NEW


def test_a_missing_column_is_named(out, tmp_path):
    (tmp_path / "new.csv").write_text("b,soil\n0.5,clay\n")
    with pytest.raises(SystemExit, match="no column 'a'"):
        main(["predict", str(out), str(tmp_path / "new.csv")])


def test_a_screened_table_predicts_numbers_and_series_without_its_identifier(tmp_path, capsys):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.random(40), "wet": rng.random(40) < 0.5})
    table = table.assign(y=table["x"] + 2 * table["wet"], id=[f"plot {k}" for k in range(40)])
    table = table.assign(flow_2=2 * table["x"], flow_6=6 * table["x"] ** 2)
    table.to_csv(tmp_path / "t.csv", index=False)
    command("screen", "t.csv", "--response", "y", "--series", "flow_*", cwd=tmp_path)
    (tmp_path / "new.csv").write_text("wet,x\ntrue,0.5\nFALSE,0.25\n")
    main(["predict", str(tmp_path / "results"), str(tmp_path / "new.csv")])
    predicted = pd.read_csv(StringIO(capsys.readouterr().out))
    assert predicted["y_predicted"].tolist() == pytest.approx([2.5, 0.25], abs=0.05)
    assert predicted["flow[6]_predicted"].tolist() == pytest.approx([1.5, 0.375], abs=0.05)
    assert vitalfew.load(tmp_path / "results").selected("flow") == ["x"]
    assert vitalfew.load(tmp_path / "results").runs is None


def test_a_studys_own_runs_have_only_its_inputs_as_inputs(out, tmp_path):
    def inputs(path, **options):
        return list(load_table(TableOptions(path, ["y"], **options))[0].inputs)

    assert inputs(out / "runs.csv") == list(INPUTS)
    assert inputs(out / "runs.csv", inputs=["a", "seed"]) == ["a", "seed"]
    alone = Path(shutil.copy(out / "runs.csv", tmp_path))
    assert inputs(alone) == [*INPUTS, "flow[0]", "flow[1]"]
