"""Naming columns, typing them, leaving them out, and saying so."""

import numpy as np
import pandas as pd
import pytest

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

SMALL = "a,b,Yield\n0.5,7,1\n1.5,3,2\n2.5,7,4\n"
DESIGN = "run,a,b\n1,0.5,7\n2,1.5,3\n3,2.5,7\n4,0.1,2\n"


@pytest.fixture
def load(tmp_path):
    def load(text, *responses, answers=None, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        if answers is not None:
            options["responses_path"] = tmp_path / "r.csv"
            options["responses_path"].write_text(answers, encoding="utf-8")
        return load_table(TableOptions(tmp_path / "t.csv", list(responses), **options))

    return load


def beside_y(name, cells):
    return pd.DataFrame({name: list(cells), "y": np.arange(len(cells)) + 0.5}).to_csv(index=False)


@pytest.mark.parametrize("spelling", ["Yield", "YIELD", " yield", "3"])
def test_a_response_is_found_in_any_case_or_by_number(load, spelling):
    assert load(SMALL, spelling)[0].responses.to_dict("list") == {"Yield": [1, 2, 4]}


@pytest.mark.parametrize(
    ("text", "responses", "options", "message"),
    [
        (SMALL, ["yeild"], {}, "no column 'yeild'. Did you mean 'Yield'"),
        (SMALL, ["4"], {}, "numbered 1 to 3"),
        (SMALL, [], {}, "Name a response among its columns: a, b, Yield"),
        (SMALL, ["3"], {"exclude": ["aa"]}, "no column 'aa'. Did you mean 'a'"),
        (SMALL, ["3"], {"exclude": ["yield"]}, "'Yield' is a response"),
        (SMALL, ["1", "2", "3"], {}, "no column besides the responses"),
        (SMALL.replace("b", "YIELD"), ["yield"], {}, "may mean 'YIELD' or 'Yield'"),
        (SMALL.split("\n", 1)[1], ["y"], {}, "numbered 1 to 3"),
    ],
)
def test_wrong_names(load, text, responses, options, message):
    with pytest.raises(UserError, match=message):
        load(text, *responses, **options)


@pytest.mark.parametrize("gap", ["", "NA", "NaN", "?", "n/a", "#DIV/0!", "-", "failed"])
def test_missing_values(load, gap):
    dataset, lines = load(f"a,y,z\n{gap},1,5\n2.5,{gap},6\n{gap},3,7\n4.5,4,8\n1,5,9\n", "y", "z")
    y, z = dataset.samples()
    np.testing.assert_array_equal(y.X["a"], [np.nan, np.nan, 4.5, 1])
    assert (y.y.tolist(), len(y.X), len(z.X)) == ([1, 3, 4, 5], 4, 5)
    assert "Response 'y': 4 rows; 1 row without it dropped." in lines


def test_the_account_of_a_table(load, tmp_path):
    text = ",name,same,note,kind,x,y\n0,p,1,1O,hi,0.5,3\n1,q,1,2,lo,,3\n2,r,1,3,hi,1.5,3\n"
    dataset, lines = load(text, "y", exclude=["NOTE"])
    assert lines == [
        "Read 3 rows and 7 columns from t.csv (separated by commas).",
        "Response 'y': 3 rows; constant response.",
        "Inputs: 1 numeric, 1 categorical: kind (2 levels).",
        "Values are missing in 1 input, most in 'x' (33%); no row is dropped for that.",
        "Left out 'unnamed 1': row number.",
        "Left out 'name': identifier (text with 3 values, such as 'p').",
        "Left out 'note': excluded on request.",
        "Left out 'same': constant.",
    ]
    dataset.save(tmp_path / "d.npz")
    sample = Dataset.load(tmp_path / "d.npz").sample("y")
    assert sample.all_inputs == ["unnamed 1", "name", "same", "note", "kind", "x"]
    assert (list(sample.X), sample.obstacle) == (["kind", "x"], "constant response")


@pytest.mark.parametrize(
    ("name", "values", "is_counter"),
    [
        ("", [4, 90, 17], True),
        ("Unnamed: 0", range(5), True),
        ("run_id", [1007, 1001, 2003], True),
        ("Run", [3, 1, 2, 4], True),
        ("run", [*range(1, 31)] * 2, True),
        ("run", [1, 2, 3] * 4, False),
        ("dose", range(1, 30), False),
        ("x1", range(30), False),
        ("index", [1.33, 1.5, 2.42], False),
        ("[run number]", [1, 1, 1, 2, 2, 3], True),
        ("eval_id", [3, 1, 2], True),
        ("real_name", [0, 1, 2, 4, "base"], True),
        ("real_name", ["base", 0, 1, 2, 4], True),
        ("real_name", [5, 17, 40, "base"], True),
        ("dose", [1, 2, 3, 4, "none"], False),
        ("pipe ID", [150, 80, 310, 95], False),
        ("pipe ID", [50, 52, 51, 55, 56], False),
        ("pipe ID", [*range(1, 31)] * 2, False),
        ("patient ID", [1003, 1001, 1002], True),
        ("NO", [12, 40, 77, 130], False),
    ],
)
def test_only_plain_row_counters_are_left_out(load, name, values, is_counter):
    assert bool(load(beside_y(name, values), "y")[0].left_out) == is_counter


@pytest.mark.parametrize(("first", "left_out"), [((1, 2, 3), ["1"]), ((10, 20, 30), [])])
def test_a_first_column_without_a_header(load, first, left_out):
    text = "".join(f"{value},0.5{value},7.{value}\n" for value in first)
    assert list(load(text, "3")[0].left_out) == left_out


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["high", "low ", "?", "high"], ["high", "low", np.nan, "high"]),
        (["-", "+", "-", "+"], ["-", "+", "-", "+"]),
        (["none", "salt", "none", "salt"], ["none", "salt", "none", "salt"]),
        (["TRUE", "false", "", "True"], [1, 0, np.nan, 1]),
        (["1970-01-02", "1970-01-02T12:00", "1970-02-01"], [1, 1.5, 31]),
        (["02/01/1970", "13/01/1970", "01/02/1970"], [1, 12, 31]),
        ([f"L{i % 20}" for i in range(40)], [f"L{i % 20}" for i in range(40)]),
    ],
)
def test_kinds_of_input(load, cells, expected):
    dataset, _ = load(beside_y("a", cells), "y")
    np.testing.assert_equal(dataset.inputs["a"].tolist(), expected)


def test_dates_that_read_two_ways_are_left_out(load):
    dataset, _ = load(beside_y("day", ["01/02/2024", "03/04/2024", "01/02/2024"]), "y")
    assert "day and month" in dataset.left_out["day"]


def test_levels_that_look_alike_are_pointed_out(load):
    _, lines = load(beside_y("a", ["high", "High", "low", "low", "high"]), "y")
    assert "Input 'a' has both 'High' and 'high', which count as two levels." in lines


def test_words_among_numbers_are_refused_unless_declared_categorical(load):
    text = beside_y("a", ["<1", "<1", "<1", "2.5", "3.5"])
    with pytest.raises(UserError, match=r"Row 2, column 'a': '<1'.*3 such cells"):
        load(text, "y")
    levels = load(text, "y", categorical=["a"])[0].inputs["a"].cat.categories
    assert levels.tolist() == ["2.5", "3.5", "<1"]


def test_a_response_of_two_classes(load):
    dataset, lines = load("a,y\n0.5,ok\n1.5,failed\n2.5,OK\n", "y")
    assert dataset.responses["y"].tolist() == [1, 0, 1]
    assert "Response 'y' counts 'failed' as 0 and 'ok' as 1." in lines


def test_awkward_names_stay_as_they_are(load):
    names = ["<b>x</b>", "=A1", "a b", "$x_1", "température", "# of cells"]
    text = ",".join([*names, "y"]) + "\n" + "1,2,3,4,5,6,7\n9,8,7,6,5,4,3\n" * 2
    assert list(load(text, "y")[0].inputs) == names


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("y\n1,5\n2,5\nNA\n4\n", {"y": [1.5, 2.5, np.nan, 4]}),
        ("1.5\n2.5\nfailed\n4\n", {"response 1": [1.5, 2.5, np.nan, 4]}),
        (",y,z\n0,1,5\n1,2,6\n2,3,7\n3,4,9\n", {"y": [1, 2, 3, 4], "z": [5, 6, 7, 9]}),
        ("Run,y\n4,40\n1,10\n3,30\n2,20\n", {"y": [10, 20, 30, 40]}),
        ("run,y\n4,40\n1,10\n2,20\n", {"y": [10, 20, np.nan, 40]}),
        ("run_id,y\n4,40\n1,10\n3,30\n2,20\n", {"y": [10, 20, 30, 40]}),
        ("rank\n4\n1\n3\n2\n", {"rank": [4, 1, 3, 2]}),
        ("y,blank\n1,\n2,\ninf,\n4,\n", {"y": [1, 2, np.nan, 4]}),
        ("a,y\n0.5001,1\n1.5,2\n2.5,3\n0.1,5\n", {"y": [1, 2, 3, 5]}),
    ],
)
def test_responses_in_a_second_file(load, answers, expected):
    dataset, _ = load(DESIGN, answers=answers)
    np.testing.assert_equal(dataset.responses.to_dict("list"), expected)
    assert list(dataset.inputs) == ["run", "a", "b"]


@pytest.mark.parametrize("last", ["base,7\n", ""])
def test_runs_that_are_numbered_but_for_one(load, last):
    design = "real,k\n0,0.5\n1,0.25\n2,0.75\n3,0.1\nbase,0.3\n"
    dataset, _ = load(design, answers="real,y\n3,4\n0,1\n2,3\n" + last)
    np.testing.assert_array_equal(dataset.responses["y"], [1, np.nan, 3, 4, 7 if last else np.nan])
    assert list(dataset.left_out) == ["real"]


WIDE = "k1,k2,k[3],a:b,out_1,out_2\n0.5,7,1,2,3,4\n1.5,3,2,1,5,5\n2.5,7,4,4,6,9\n"


@pytest.mark.parametrize(
    ("options", "inputs"),
    [
        ({"inputs": ["k*"]}, ["k1", "k2", "k[3]"]),
        ({"inputs": ["K?"]}, ["k1", "k2"]),
        ({"inputs": ["k[*]", "a:b"]}, ["k[3]", "a:b"]),
        ({"inputs": ["k2:k[3]"]}, ["k2", "k[3]"]),
        ({"inputs": ["2-4"]}, ["k2", "k[3]", "a:b"]),
        ({"inputs": ["k1..2", "out*"]}, ["k1", "k2", "out_2"]),
        ({"exclude": ["out_*"]}, ["k1", "k2", "k[3]", "a:b"]),
    ],
)
def test_columns_by_pattern_or_range(load, options, inputs):
    assert list(load(WIDE, "out_1", **options)[0].sample("out_1").X) == inputs


def test_a_pattern_of_responses_and_one_that_matches_nothing(load):
    dataset, lines = load(WIDE, "out*", inputs=["1:2"])
    assert dataset.response_names == ["out_1", "out_2"]
    assert "Not used: k[3], a:b." in lines
    with pytest.raises(UserError, match=r"no column 'x\*'"):
        load(WIDE, "out_1", inputs=["x*"])


def test_declared_blocks_reach_the_sample(load, tmp_path):
    text = "site,x,y\nA,1.5,1\nB,2,NA\nA,3,2\n,4,5\nB,5,3\n,6,4\n"
    dataset, _ = load(text, "y", blocks="Site", inputs=["x"])
    dataset.save(tmp_path / "d.npz")
    sample = Dataset.load(tmp_path / "d.npz").sample("y")
    assert (sample.blocks.tolist(), list(sample.X)) == ([0, 0, 2, 1, 3], ["x"])
    assert load(text, "y")[0].blocks is None


def test_a_named_response_in_both_files_is_no_input(load):
    dataset, lines = load(DESIGN, "b", answers="b,z\n1,5\n2,6\n3,7\n5,9\n")
    assert (list(dataset.inputs), dataset.responses["b"].tolist()) == (["run", "a"], [1, 2, 3, 5])
    assert "Not used: z." in lines


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("y\n1\n\n3\n4\n", "3 rows of data, but the design has 4"),
        ("run,y\n1,1\n2,2\n3,3\n9,4\n", "'run' differs from the design's"),
        ("y\n1O.5\n2\n3\n4\n", "Row 2, column 'y'"),
    ],
)
def test_files_that_do_not_pair(load, answers, message):
    with pytest.raises(UserError, match=f"r.csv: .*{message}"):
        load(DESIGN, answers=answers)


def test_the_crime_table(shared_data):
    path = shared_data / "communities.data"
    (sample,) = load_table(TableOptions(path, ["128"]))[0].samples()
    peer = pd.read_csv(path, header=None, na_values="?")
    assert list(sample.left_out) == ["4"]
    np.testing.assert_array_equal(sample.X, peer.drop(columns=[3, 127]))
    np.testing.assert_array_equal(sample.y, peer[127])


def test_the_ocean_table(shared_data):
    path = shared_data / "pop_failures.dat"
    (sample,) = load_table(TableOptions(path, ["outcome"], exclude=["Study"]))[0].samples()
    assert list(sample.left_out) == ["Study", "Run"]
    np.testing.assert_array_equal(sample.X, np.loadtxt(path, skiprows=1)[:, 2:-1])
    assert (sample.y == 0).sum() == 46
