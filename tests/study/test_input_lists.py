import json
import re

import numpy as np
import pandas as pd
import pytest
from lab import ROOT
from SALib import ProblemSpec
from SALib.util import read_param_file, scale_samples
from scipy import stats

from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.inputs.table import inputs_table
from vitalfew.study.load import parse_study, read_study_file
from vitalfew.tables.write import write_csv

UNIT = np.random.default_rng(0).random((20, 8))
PLAIN = [Input("k", lower=0.5, upper=2), Input("m", lower=-1, upper=1)]
PROBLEM = {
    "num_vars": 8,
    "names": list("abcdefgh"),
    "dists": ["unif", "logunif", "norm", "lognorm", "triang", "truncnorm", "weibull", "weibull"],
    "bounds": [[1, 2], [1e-5, 9], [1, 2], [0, 0.5], [1, 3, 0.25], [0, 4, 1, 2], [2, 3], [2, 3, 1]],
    "groups": ["one"] * 3 + ["two"] * 5,
}


def space_of(inputs, folder):
    return parse_study({"inputs": inputs, "simulator": {"manual": True}}, folder).space


def space_in(folder, text, name="inputs.txt"):
    (folder / name).write_bytes(text.encode())
    return space_of(name, folder)


@pytest.mark.parametrize(
    "text",
    [
        "name,lower,upper\nk,0.5,2\nm,-1,1\n",
        "\ufeffName;Min;Max;Source\r\nk;0,5;2;lab\r\nm;-1;1;guess\r\n;;;\r\n",
        "My inputs\n\nname\tlower\tupper\nk\t5e-1\t2\n\nm\t-1\t1",
        "name,distribution,lower,upper,sd,levels,nominal\nk,NA,0.5,2,NA,NA,NA\nm,NA,-1,1,NA,NA,NA",
        "k 0.5 2\nm -1 1\n",
        "k   0.5  2  \nm\t-1 1\n",
        "k;0,5;2\nm;-1;1\n",
        "# SALib\nk,0.5,2,NA,unif\nm,-1,1,NA,unif\n",
        "# name lower upper\nk\t0.5\t2\n# old, 1, 2\n\nm\t-1\t1\tNA\n",
        "k,0.5,2,all\nm,-1,1,all",
    ],
)
def test_input_lists_as_people_save_them(tmp_path, text):
    assert space_in(tmp_path, text).inputs == PLAIN


@pytest.mark.parametrize(
    "given",
    [
        {"k": (0.5, 2), "m": np.array([-1, 1])},
        pd.DataFrame({"Name": ["k", "m"], "min": [0.5, -1], "max": [2, 1], "sd": np.nan}),
        pd.DataFrame({"lower": [0.5, -1], "upper": [2, 1]}, index=["k", "m"]),
        {"names": np.array(["k", "m"]), "bounds": np.array([[0.5, 2], [-1, 1]])},
        PLAIN,
    ],
)
def test_inputs_as_python_holds_them(tmp_path, given):
    assert space_of(given, tmp_path).inputs == PLAIN


def test_inputs_may_be_called_names_and_bounds(tmp_path):
    assert space_of({"names": [0, 1], "bounds": [0, 1]}, tmp_path).names == ["names", "bounds"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lower,upper\nk,1O.5,20\nm,1,2", "1O.5"),
        ("k 1 2\nl 1 2\nm 1O.5 20", "1O.5"),
        ("name,lower,upper\nk,1,2\nk,1,2", "Duplicate.*'k'"),
        ("name,lower,upper,distributon\nk,1,2,log-uniform", "'distribution'"),
        ("name,lower,upper,dist\nk,1,2,norm", "no mean"),
        ("name,lower,upper,group\nk,1,2,soil\nm,1,2,Soil", "'soil' and 'Soil'"),
        ("# name,lower,upper,distribution\nk,1,2,log-uniform", "fourth column"),
        ("k 1 2 norm\nm 1 2 norm", "fourth column"),
        ("k 1 2 NA gauss", "inputs.txt.*'gauss'"),
        ("k 1 2 NA truncnorm", "lower, upper, mean, sd"),
    ],
)
def test_an_unclear_input_list_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        space_in(tmp_path, text)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"k": {"distribution": "gama", "a": 2}}, "'gama'.*'gamma'"),
        ({"k": {"distribution": "poisson", "mu": 2}}, "not a continuous"),
        ({"k": stats.poisson(2)}, "not a continuous"),
        ({"k": {"distribution": "gamma", "scale": 2}}, "needs a, .*given scale"),
        ({"k": {"distribution": "gamma", "a": -1}}, "undefined at a = -1"),
        ({"k": {"distribution": "gamma", "a": 1, "mean": 2}}, "takes no mean"),
        ({"k": {"distribution": "gamma", "a": 1, "upper": -1}}, "no probability"),
        ({"k": {"distribution": "beta", "a": 2, "b": 2, "lower": 0, "upper": 5}}, "loc and scale"),
        ({"k": {"distribution": "gamma", "a": 1, "nominal": -1}}, "nominal"),
        (PROBLEM | {"num_vars": 7}, "num_vars"),
        (PROBLEM | {"groups": ["one"]}, "as many groups"),
    ],
)
def test_a_faulty_distribution_or_problem_is_refused(tmp_path, given, message):
    with pytest.raises(UserError, match=message):
        space_of(given, tmp_path)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"distribution": "gamma", "a": 2, "scale": 3}, stats.gamma(2, scale=3)),
        ({"distribution": "Weibull", "shape": 2, "scale": 3}, stats.weibull_min(2, scale=3)),
        ({"distribution": "gumbel_r", "parameters": {"loc": 2}}, stats.gumbel_r(2)),
        ({"distribution": "lognorm", "s": 0.5, "scale": 2}, stats.lognorm(0.5, scale=2)),
        ({"distribution": "lognorm", "mean": 0, "sd": 0.5}, stats.lognorm(0.5)),
        ({"distribution": "truncnorm", "mean": 0, "sd": 1, "lower": 0}, stats.halfnorm()),
        ({"distribution": "logistic"}, stats.logistic()),
        (stats.beta(2, 5, 10, scale=4), stats.beta(2, 5, 10, 4)),
        (stats.uniform(), stats.uniform()),
    ],
)
def test_a_named_distribution_is_scipys_and_survives_a_table(tmp_path, given, expected):
    space = space_of({"k": given}, tmp_path)
    np.testing.assert_allclose(space.from_unit(UNIT[:, :1]), expected.ppf(UNIT[:, :1]))
    write_csv(tmp_path / "again.csv", inputs_table(space.inputs))
    assert space_of("again.csv", tmp_path).inputs == space.inputs


def test_a_table_has_columns_for_descriptions_and_for_scipys_parameters(tmp_path):
    text = (
        "name,distribution,lower,upper,a,scale,Label,Units,Group\n"
        "R158,log-uniform,0.5,2,,log,2 CH3 <=> C2H6,1/s,methyl\nwait,gamma,,,2,0.5,,,"
    )
    space = space_in(tmp_path, text)
    assert space.inputs == [
        Input("R158", "log-uniform", 0.5, 2, label="2 CH3 <=> C2H6", unit="1/s", group="methyl"),
        Input("wait", "gamma", parameters={"a": 2, "scale": 0.5}),
    ]
    assert space.groups == {"methyl": ["R158"]}
    assert [spec.is_logarithmic for spec in space.inputs] == [True, False]


@pytest.mark.parametrize("form", ["dict", "spec", "problem.json", "problem.yaml"])
def test_a_problem_means_what_it_means_to_salib(tmp_path, form):
    if "." in form:
        space = space_in(tmp_path, json.dumps(PROBLEM), form)
    else:
        space = space_of(ProblemSpec(PROBLEM) if form == "spec" else PROBLEM, tmp_path)
    np.testing.assert_allclose(space.from_unit(UNIT), scale_samples(UNIT.copy(), dict(PROBLEM)))
    assert space.groups == {"one": list("abc"), "two": list("defgh")}


@pytest.mark.filterwarnings("ignore:Two-value format")
@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_a_parameter_file_means_what_it_means_to_salib(tmp_path, separator):
    text = """#name,lower,upper,group,dist
a,1,2,g,unif
b,1,9,g,logunif
#c,0,1,g,unif
c,1,2,h,norm
d,0,0.5,NA,lognorm
e,3,0.25,h,triang
f,2,3,h,weibull
total,8,16.75,h,unif
"""
    space = space_in(tmp_path, text.replace(",", separator))
    problem = read_param_file(tmp_path / "inputs.txt", separator)
    assert [space.names, [s.group for s in space.inputs]] == [problem["names"], problem["groups"]]
    unit = UNIT[:, :7]
    np.testing.assert_allclose(space.from_unit(unit), scale_samples(unit.copy(), problem))


@pytest.mark.parametrize("name", ["Ishigami.txt", "Ishigami_groups.txt", "Sobol_G.txt"])
def test_salibs_own_files(tmp_path, shared_data, name):
    file = shared_data / "salib" / name
    inputs, expected = space_of(file, tmp_path).inputs, read_param_file(file)
    assert [spec.name for spec in inputs] == expected["names"]
    assert [[spec.lower, spec.upper] for spec in inputs] == expected["bounds"]
    assert [spec.group for spec in inputs] == (expected["groups"] or [None] * len(inputs))


def test_the_manuals_examples_are_valid_and_agree(tmp_path):
    page = (ROOT / "docs" / "inputs.md").read_text()
    inline, table, tied = re.findall(r"```\w+\n(.*?)```", page, re.S)
    spaces = []
    for text in (inline, tied):
        (tmp_path / "study.yaml").write_text(text + "simulator: {manual: true}")
        spaces.append(parse_study(read_study_file(tmp_path / "study.yaml"), tmp_path).space)
    assert spaces[0] == space_in(tmp_path, table)
    assert spaces[1].blocks == [["low", "high"], ["sand", "silt", "clay"], ["rain", "cloud"]]


@pytest.mark.parametrize("level", ["a|b", "|", "1", "true", " x", '"q"|"', "NA", "", 2, 0.5, False])
def test_any_level_survives_a_table(tmp_path, level):
    inputs = [
        Input("free", "categorical", levels=[level, "z"], nominal=level),
        Input("fixed", "categorical", levels=[level]),
    ]
    write_csv(tmp_path / "again.csv", inputs_table(inputs))
    assert repr(space_of("again.csv", tmp_path).inputs) == repr(inputs)
