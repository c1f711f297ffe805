import json

import pytest

from vitalfew.core.errors import UserError
from vitalfew.runs.store import Attempt, Store
from vitalfew.runs.versions import choose_version, stored_versions
from vitalfew.simulators.protocol import Outcome, Run
from vitalfew.study.load import parse_study
from vitalfew.study.prepare import plan_study

RUN = Run({"a": 0.25}, 5)
DEFINITION = {"inputs": [{"name": "a", "distribution": "uniform"}]}

# What format 1 holds on disk. Every later release must open it.
FORMAT_1 = {
    "format.json": '{"format_version": 1}',
    "1/simulator-0.json": """{"created": "2027-01-02T00:00:00+00:00", "files": {}, "definition": {
        "seed": 1, "design": "latin-hypercube", "command": "./model",
        "templates": {}, "outputs": {},
        "inputs": [{"name": "a", "distribution": "uniform", "lower": 0.0, "upper": 1.0}]}}""",
    "1/batches/design-1.jsonl": '{"runs": 2, "purpose": "first design", "notes": {}}\n'
    '{"inputs": {"a": 0.25}, "seed": 5}\n{"inputs": {"a": 0.75}, "seed": 6}\n',
    "1/runs/design-1/1.1.failed.json": """{"inputs": {"a": 0.25}, "seed": 5, "responses": {},
        "error": "exit status 1", "seconds": 1.5, "folder": "design-1-run-1-try-1"}""",
    "1/runs/design-1/1.2.ok.json": """{"inputs": {"a": 0.25}, "seed": 5, "responses": {"y": 7.0},
        "error": "", "seconds": 2.5, "folder": "design-1-run-1-try-2"}""",
    "1/retries/design-1.1.2": "",
}


def test_format_1_opens_and_its_study_goes_on(tmp_path):
    for name, text in FORMAT_1.items():
        (tmp_path / "store" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "store" / name).write_text(text)
    simulator = {"command": "./model", "budget": 50}
    study = parse_study(
        {"inputs": {"a": [0, 1]}, "simulator": simulator, "out": tmp_path}, tmp_path
    )
    plan = plan_study(study)
    store = plan.campaign.store
    assert (plan.notices, store.batch_sizes(), store.retries_claimed()) == ([], {"design-1": 2}, 1)
    assert store.planned_runs("design-1") == {1: RUN, 2: Run({"a": 0.75}, 6)}
    outcomes = [attempt.outcome for attempt in store.attempts("design-1", 1)]
    assert outcomes == [Outcome(error="exit status 1"), Outcome({"y": 7.0})]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "format.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(UserError, match="Upgrade"):
        stored_versions(tmp_path)


def test_the_first_batch_of_a_name_stands(tmp_path):
    store = Store(tmp_path)
    store.add_batch("gp-1", [RUN], "first", {})
    store.add_batch("gp-1", [RUN, RUN], "second", {})
    assert store.batch_sizes() == {"gp-1": 1}


def test_an_interrupted_retry_keeps_its_claim(tmp_path):
    store = Store(tmp_path)
    assert [store.claim_retry("gp-1", row, 2, allowed=1) for row in (1, 2, 1)] == [
        True,
        False,
        True,
    ]


def open_version(folder, still_valid=None, outcome=None, files=("model", "log")):
    root = folder / "store"
    version, notices = choose_version(root, DEFINITION, list(files), folder, still_valid)
    assert version.fingerprint.changed_files(folder) == []  # or no job would start a run
    version.save(root)
    version.store(root).add_attempt(Attempt("design-1", 1, 1, RUN, outcome or Outcome({"y": 1})))
    return version.number, " ".join(notices)


def test_versions_follow_the_models_file(tmp_path):
    model = tmp_path / "model"
    model.write_text("first")
    assert open_version(tmp_path) == (1, "")
    (tmp_path / "log").write_text("written by the runs")
    assert open_version(tmp_path) == (1, "")
    model.write_text("second")
    number, notice = open_version(tmp_path)
    assert number == 2
    assert "(model)" in notice
    code = notice.split('"')[1]
    assert open_version(tmp_path, code) == (1, "")
    assert open_version(tmp_path) == (1, "")
    # The declaration was about one change, and does not cover the next.
    model.write_text("third")
    assert open_version(tmp_path, code)[0] == 3
    model.write_text("first")
    assert open_version(tmp_path) == (1, "")


def test_a_file_counts_from_when_it_is_watched_until_it_no_longer_is(tmp_path):
    for name in ("model", "mesh", "counter"):
        (tmp_path / name).write_text("first")
    assert open_version(tmp_path, files=["model", "counter"]) == (1, "")
    (tmp_path / "counter").write_text("written by the runs")
    assert open_version(tmp_path, files=["model"]) == (1, "")
    assert open_version(tmp_path, files=["model", "mesh"]) == (1, "")
    (tmp_path / "mesh").write_text("second")
    number, notice = open_version(tmp_path, files=["model", "mesh"])
    assert number == 2
    assert "(mesh)" in notice
    assert open_version(tmp_path, notice.split('"')[1], files=["model", "mesh"]) == (1, "")
    (tmp_path / "mesh").write_text("first")
    assert open_version(tmp_path, files=["model", "mesh"]) == (1, "")


def test_a_version_in_which_every_run_failed_is_tried_anew(tmp_path):
    assert open_version(tmp_path, outcome=Outcome(error="no licence")) == (1, "")
    assert open_version(tmp_path) == (2, "")
