import json

import pytest
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from vitalfew.core.errors import UserError
from vitalfew.study.load import parse_study, read_study_file
from vitalfew.study.yaml_files import as_written

SIMULATOR = "simulator: {command: model, budget: 50}\n"
ONE_INPUT = "inputs: {a: [0, 1]}\n"
TWO_LEVELS = "methods: cp-bootstrap\ndesign: {kind: orthogonal}"


def study_from(folder, text):
    (folder / "study.yaml").write_text(text)
    return parse_study(read_study_file(folder / "study.yaml"), folder)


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
        (SIMULATOR + "inputs: {k: [0, 1], k: [1, 2]}", "twice.*k"),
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
        ("table: {path: t.csv, responses: [false]}", "quoted"),
        ("table:\n\tpath: t.csv", "not valid YAML"),
        ("", "not a study"),
        (SIMULATOR + ONE_INPUT + "constraints: a > 2", "Almost no room"),
        (SIMULATOR + ONE_INPUT + "correlations: [[a, 0.5]]", "correlations.0.2: is missing"),
        (SIMULATOR + ONE_INPUT + "constraints: a > 0.5\n" + TWO_LEVELS, "cannot respect"),
        ("table: {path: t.csv}\nmixtures: [[a, b]]", "go with a simulator"),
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


def test_a_single_tie_needs_no_list_around_it(tmp_path):
    inputs = "inputs: {a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1]}\n"
    ties = "constraints: a < b\nmixtures: [a, b]\ncorrelations: [c, d, 0.5]"
    assert study_from(tmp_path, SIMULATOR + inputs + ties).space.blocks == [["a", "b"], ["c", "d"]]


def test_ties_change_a_studys_identity_and_descriptions_do_not(tmp_path):
    described = "inputs: {a: {lower: 0, upper: 1, label: Depth, unit: m, group: g, nominal: 1}}\n"
    # As version 0.2.0 stored it.
    stored = {"inputs": [{"name": "a", "distribution": "uniform", "lower": 0.0, "upper": 1.0}]}
    assert study_from(tmp_path, SIMULATOR + described).space.identity == stored
    tied = study_from(tmp_path, SIMULATOR + described + "constraints: [a > 0.5]")
    assert tied.space.identity == stored | {"constraints": ["a > 0.5"]}


TRICKY = """
simulator: {command: model, budget: 050, manual: no}
inputs:
  NO: {levels: [NO, SE, on, off, 16:9, 2024-01-31, 1_2, =], unit: on}
  on: {levels: [1e-3, 0.1, 010, true], nominal: 1e-3}
  off: [1e-3, 1e3]
"""


def check_tricky_inputs(study):
    texts, numbers, bounded = study.inputs
    assert [spec.name for spec in study.inputs] == ["NO", "on", "off"]
    assert texts.levels == ["NO", "SE", "on", "off", "16:9", "2024-01-31", "1_2", "="]
    assert json.dumps([numbers.levels, numbers.nominal]) == "[[0.001, 0.1, 10, true], 0.001]"
    assert (bounded.lower, bounded.upper, texts.unit) == (0.001, 1000, "on")


def test_values_are_read_by_yaml_1_2(tmp_path):
    study = study_from(tmp_path, TRICKY)
    check_tricky_inputs(study)
    assert (study.simulator.budget, study.simulator.manual) == (50, False)


@pytest.mark.parametrize("is_module", [False, True])
def test_what_snakemake_read_by_yaml_1_1_is_read_again(tmp_path, is_module):
    text = TRICKY.replace(", =]", ', "="]')  # Snakemake itself stops at a bare equals sign
    file = tmp_path / "config.yaml"
    file.write_text("other: 1\nscreen:" + text.replace("\n", "\n  ") if is_module else text)
    config = load_configfile(file)["screen"] if is_module else load_configfile(file)
    update_config(config, {"seed": 7, "simulator": {"command": "other"}, "inputs": {}})
    study = parse_study(as_written(config, [file]), tmp_path)
    check_tricky_inputs(study)
    assert (study.seed, study.simulator.command, study.simulator.budget) == (7, "other", 50)


@pytest.mark.parametrize(
    "source",
    [
        "table: {path: t.csv, series: [level]}",
        ONE_INPUT + "simulator: {command: m, budget: 99, outputs: {level: {column: 2}}}",
        ONE_INPUT + "simulator: {command: m, budget: 99, coordinates: {level: depth}}",
    ],
)
def test_a_series_that_would_stop_a_method_is_refused_at_once(tmp_path, source):
    for methods in ("cp-bootstrap", "[gp, chang-lee]"):
        with pytest.raises(UserError, match=r"cannot analyse a series \(level\)"):
            study_from(tmp_path, f"{source}\nmethods: {methods}")
        assert study_from(tmp_path, f"{source}\nmethods: {methods}\nsummaries: max").summaries
    assert study_from(tmp_path, f"{source}\nmethods: [gp, cp-bootstrap]").summaries == []
