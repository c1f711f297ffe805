import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vitalfew.core.errors import UserError
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions
from vitalfew.tables.read import as_numbers, read_frame
from vitalfew.tables.write import write_csv


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "t.csv"


@pytest.mark.parametrize(
    "text",
    [
        "name,lower,upper\nk 1,0.5,3\n",
        "Name;Lower;Upper\nk\xa01;0,5;3",
        "My inputs\n\nname\tlower\tupper\nk 1\t0.5\t3\n",
        "name,lower,upper\n,-,-\nk 1,0.5,3\n# old,1,2\n",
    ],
)
def test_a_list_of_one_input(path, text):
    path.write_text(text, encoding="utf-8")
    frame = read_frame(path, ["lower", "upper"])
    assert frame.to_numpy().tolist() == [["k 1", 0.5, 3]]
    assert list(frame)[1:] == ["lower", "upper"]


def test_rows_of_a_list_that_look_like_notes_are_kept(path):
    path.write_text("name,lower,upper,levels\nNA,,,a|b\nx,0,1\nmean,1,2\nbare\ntotal,1,3\n")
    frame = read_frame(path)
    assert frame["name"].tolist() == ["NA", "x", "mean", "bare", "total"]
    assert frame["levels"].tolist() == ["a|b", "", "", "", ""]


def test_a_batch_filled_in_by_hand(path):
    path.write_text("run;x;y\n007;0,25;\n\n008;0,5;failed\n009;0,75;1,234\n010;1\n")
    frame = read_frame(path)
    assert frame["run"].tolist() == ["007", "008", "009", "010"]
    assert frame["y"].to_dict() == {2: "", 4: "failed", 5: "1,234", 6: ""}
    np.testing.assert_array_equal(as_numbers(frame, ["y"])["y"], [np.nan, np.nan, 1.234, np.nan])
    with pytest.raises(UserError, match=r"t.csv: Row 5, column 'y': 'oops'"):
        as_numbers(frame.replace("1,234", "oops"), ["y"])
    with pytest.raises(UserError, match=r"no column 'yy'. Did you mean 'y'"):
        read_frame(path, ["yy"])


def test_parquet_reads_as_text_too(path):
    pd.DataFrame({"run": [1, 2], "y": [0.1 + 0.2, None]}).to_parquet(path)
    assert read_frame(path).to_dict("list") == {"run": ["1", "2"], "y": [str(0.1 + 0.2), ""]}


def test_written_text_is_never_a_formula(path):
    flags = pd.array([True, None, False], dtype="boolean")
    frame = pd.DataFrame({"=A1": ["+x", "@x", "-x"], "n": -1.5, "on": flags, "o": [-2, None, True]})
    write_csv(path, frame)
    assert path.read_bytes() == b"'=A1,n,on,o\n'+x,-1.5,true,-2\n'@x,-1.5,,\n'-x,-1.5,false,true\n"


def test_accents_open_in_spreadsheets_and_pandas(path):
    write_csv(path, pd.DataFrame({"température": [1.5], "on": [False]}))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert pd.read_csv(path).to_dict("list") == {"température": [1.5], "on": [False]}


words = st.text("=+-@'\",;|\t# a1.é", min_size=1, max_size=6).filter(lambda s: s == s.strip())


@settings(max_examples=40)
@given(st.lists(words, min_size=1, max_size=4))
def test_text_round_trips(path, cells):
    frame = pd.DataFrame({"=name": cells, "-x": 0.5, "note": cells})
    write_csv(path, frame)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for text, _, _ in csv.reader(file):
            assert text[0] not in "=+-@" or set(text[1:]) <= set("1.")
    assert read_frame(path, ["-x"]).to_dict("list") == frame.to_dict("list")


@settings(max_examples=40)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=20),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
)
def test_floats_are_read_exactly(path, values, marks):
    frame = pd.DataFrame({"x": values, "half": 0.5, "y": values})
    frame.to_csv(path, index=False, sep=marks[0], decimal=marks[1])
    dataset, _ = load_table(TableOptions(path, ["y"], not_failure_codes=values))
    assert dataset.inputs["x"].tolist() == dataset.responses["y"].tolist() == values
    assert read_frame(path, ["x"])["x"].tolist() == values


@settings(max_examples=60)
@given(st.text('ay1.,;\t "#-\n\n', max_size=40))
def test_any_text_is_read_or_refused(path, text):
    path.write_text(text)
    try:
        rows = len(read_frame(path))
        assert rows <= text.count("\n") + 1
        assert len(load_table(TableOptions(path, ["1"]))[0].inputs) <= rows
    except UserError as error:
        assert str(error).startswith(f"{path}: ")


def test_rows_that_widen_after_the_first_block(path, monkeypatch):
    monkeypatch.setattr("vitalfew.tables.layout._CELLS_AT_ONCE", 300)
    pd.DataFrame({"a": range(900), "b": 1, "y": 2}).to_csv(path, index=False)
    with path.open("a") as file:
        file.write("900,1,2,,\n901,1\n")
    frame = read_frame(path, ["a"])
    assert frame["a"].tolist() == list(range(902))
    assert frame.iloc[-1].tolist() == [901, "1", ""]
