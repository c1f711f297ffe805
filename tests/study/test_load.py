import numpy as np
import pytest
from SALib.util import read_param_file, scale_samples

from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.study.load import parse_study, read_study_file

SIMULATOR = "simulator: {command: model, budget: 50}\n"
ONE_INPUT = "inputs: {a: [0, 1]}\n"


def study_from(folder, text):
    (folder / "study.yaml").write_text(text)
    return parse_study(read_study_file(folder / "study.yaml"), folder)


def inputs_from(folder, text):
    (folder / "inputs.txt").write_bytes(text.encode())
    return study_from(folder, SIMULATOR + "inputs: inputs.txt").inputs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SIMULATOR + "inputs: {k: [2, 1]}", "'k'.* reversed"),
        (SIMULATOR + "inputs: {k: {distribution: loguniform, lower: 0, upper: 1}}", "'k'.*above 0"),
        (SIMULATOR + "inputs: {k: {distribution: normal, lower: 0, upper: 1}}", "'k'.*no mean"),
        (SIMULATOR + "inputs: {k: {lower: 0, upper: 1, sd: 1}}", "'k'.*takes no sd"),
        (SIMULATOR + "inputs: {k: {distribution: integer, lower: 0.5, upper: 3}}", "whole"),
        (SIMULATOR + "inputs: {k: {levels: [x, y], nominal: z}}", "not one of its levels"),
        (SIMULATOR + "inputs: {k: [0, .inf]}", "inputs.k.upper"),
        (SIMULATOR + "inputs: {k: [0, 1], k: [1, 2]}", "'k' is given twice"),
        (SIMULATOR + "inputs: [{name: k, levels: [a, b]}, {name: k, lower: 0, upper: 1}]", "'k'"),
        (SIMULATOR + "inputs: {k: {lower: 0, uper: 1}}", "inputs.k.uper.*'upper'"),
        (SIMULATOR + "inputs: nowhere.csv", "no such file"),
        (SIMULATOR, "no input"),
        (SIMULATOR + ONE_INPUT + "seeed: 1", "seeed.*'seed'"),
        (SIMULATOR + ONE_INPUT + "gp: {max_round: 3}", "gp.max_round.*'max_rounds'"),
        (SIMULATOR + ONE_INPUT + "methods: [bart]", "'chang-lee'.*not 'bart'"),
        (SIMULATOR + ONE_INPUT + "table: {path: t.csv}", "either"),
        (SIMULATOR + ONE_INPUT + "design: {kind: orthogonal}", "cp-bootstrap alone"),
        (ONE_INPUT + "simulator: {command: m, python: 'm:f'}", "exactly one"),
        (ONE_INPUT + "simulator: {command: m, budget: 100001}", "100000"),
        (ONE_INPUT + "simulator: {python: 'gone.py:f'}", "gone.py does not exist"),
        (ONE_INPUT + "simulator: {command: 'm \"x'}", "quotation"),
        (ONE_INPUT + "simulator: {command: m, outputs: {y: {pattern: 'y='}}}", "one group"),
        (ONE_INPUT + "simulator: {command: m, templates: {in: study.yaml}}", "No template uses a"),
        (ONE_INPUT + "simulator: model.py", "needs options such as command"),
        ("simulator: {builtin: example-3}", "'example-1'"),
        ("table: {path: t.csv, responses: [no]}", "quoted"),
        ("table:\n\tpath: t.csv", "not valid YAML"),
        ("", "not a study"),
    ],
)
def test_a_faulty_study_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(UserError, match=f"(?s){message}"):
        study_from(tmp_path, text)


def test_natural_spellings_are_understood(tmp_path):
    text = "table: {path: t.csv, responses: 128}\nmethods: chang-lee\ngp:\neffort: quick\n"
    study = study_from(tmp_path, text + "chang-lee: {alm_rounds: 7, min_drop: 1e-3}")
    assert (study.table.path, study.table.responses) == (tmp_path / "t.csv", ["128"])
    assert study.methods == ["chang-lee"]
    options = study.chang_lee
    assert (options.alm_rounds, options.min_drop, options.sens_burn) == (7, 0.001, 200)


@pytest.mark.parametrize(
    "text",
    [
        "name,lower,upper\nk,0.5,2\nm,-1,1\n",
        "\ufeffName;Min;Max;Unit\r\nk;0,5;2;m\r\nm;-1;1;s\r\n;;;\r\n",
        "My inputs\n\nname\tlower\tupper\nk\t5e-1\t2\n\nm\t-1\t1",
        "k 0.5 2\nm -1 1\n",
        "# SALib\nk,0.5,2,NA,unif\nm,-1,1,NA,unif\n",
    ],
)
def test_input_lists_as_people_save_them(tmp_path, text):
    expected = [Input("k", lower=0.5, upper=2), Input("m", lower=-1, upper=1)]
    assert inputs_from(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lower,upper\nk,1O.5,20\nm,1,2", "1O.5"),
        ("name,lower,upper\nk,1,2\nk,1,2", "Duplicate.*'k'"),
        ("name,lower,upper,distributon\nk,1,2,log-uniform", "'distribution'"),
        ("k 1 2 norm\nm 1 2 norm", "fourth column"),
    ],
)
def test_an_unclear_input_list_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        inputs_from(tmp_path, text)


@pytest.mark.filterwarnings("ignore:Two-value format")
def test_salib_distributions_mean_what_they_mean_to_salib(tmp_path):
    lines = [
        "a,1,2,g,unif",
        "b,1,9,g,logunif",
        "c,1,2,h,norm",
        "d,0,0.5,h,lognorm",
        "e,3,0.25,h,triang",
    ]
    space = Space(inputs_from(tmp_path, "\n".join(lines)))
    unit = np.random.default_rng(0).random((20, 5))
    expected = scale_samples(unit.copy(), read_param_file(tmp_path / "inputs.txt", ","))
    np.testing.assert_allclose(space.from_unit(unit), expected)


@pytest.mark.parametrize("name", ["Ishigami.txt", "Ishigami_groups.txt", "Sobol_G.txt"])
def test_salibs_own_files(tmp_path, shared_data, name):
    file = shared_data / "salib" / name
    inputs, expected = inputs_from(tmp_path, file.read_text()), read_param_file(file)
    assert [spec.name for spec in inputs] == expected["names"]
    assert [[spec.lower, spec.upper] for spec in inputs] == expected["bounds"]
