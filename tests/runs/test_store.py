import json
import shutil
from pathlib import Path

import pytest
from runs.campaigns import make_batch, studied

from vitalfew.core.errors import UserError
from vitalfew.runs.export import RunLog
from vitalfew.runs.history import load_history
from vitalfew.runs.store import Attempt, Store
from vitalfew.runs.versions import choose_version, stored_versions
from vitalfew.simulators.protocol import Outcome, Run
from vitalfew.study.load import parse_study, read_study_file
from vitalfew.study.prepare import plan_study
from vitalfew.tables.write import write_csv

RUN = Run({"a": 0.25}, 5)
DEFINITION = {"inputs": [{"name": "a", "distribution": "uniform"}]}
WRITTEN_BY_0_2_0 = Path(__file__).with_name("written_by_0.2.0")


def test_a_store_of_0_2_0_opens_whole_and_its_study_goes_on(tmp_path):
    folder = shutil.copytree(WRITTEN_BY_0_2_0, tmp_path / "study")
    (folder / "runs.csv").unlink()
    for row in range(10, 17):  # as if it had been interrupted
        next(folder.glob(f"store/1/runs/gp-2/{row}.1.*")).unlink()
    kept = {file: file.read_bytes() for file in folder.glob("store/**/*.json*")}

    plan = plan_study(parse_study(read_study_file(folder / "study.yaml") | {"out": folder}, folder))
    campaign = plan.campaign
    assert (plan.notices, campaign.version.number) == ([], 1)
    campaign.version.save(folder / "store")
    for batch in campaign.store.batch_sizes():
        make_batch(campaign, name=batch)

    assert {file: file.read_bytes() for file in kept} == kept
    assert len(list(folder.glob("store/*/runs/*/*"))) == 49
    write_csv(folder / "runs.csv", RunLog(campaign).table())
    assert (folder / "runs.csv").read_text() == (WRITTEN_BY_0_2_0 / "runs.csv").read_text()


@pytest.mark.parametrize("name", ["runs/design-1/3.1.ok.json", "batches/design-1.jsonl"])
@pytest.mark.parametrize("kept_bytes", [0, 60])
def test_a_damaged_file_is_named(tmp_path, name, kept_bytes):
    store = studied(tmp_path, lambda a, b: a + b, runs=4)[0].store
    assert store.damage() == []
    file = store.path / name
    file.write_bytes(file.read_bytes()[:kept_bytes])
    assert store.damage() == [file]
    with pytest.raises(UserError, match=name):
        store.check()
    assert store.revision() == 1


def test_a_missing_run_is_named_and_then_made_again(tmp_path):
    campaign, before = studied(tmp_path, lambda a, b: a + b, runs=4)
    (campaign.store.path / "runs/design-1/3.1.ok.json").unlink()
    with pytest.raises(UserError, match="Run 3 of batch design-1 is missing"):
        load_history(campaign)
    assert campaign.store.revision() == 1
    make_batch(campaign, lambda a, b: a + b)
    assert load_history(campaign)[0].responses.equals(before.responses)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "format.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(UserError, match="Upgrade"):
        stored_versions(tmp_path)


def test_the_first_batch_of_a_name_stands(tmp_path):
    store = Store(tmp_path)
    store.add_batch("gp-1", [RUN], 1, "first", {})
    store.add_batch("gp-1", [RUN, RUN], 2, "second", {})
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


def test_another_environment_or_way_of_reading_an_output_is_another_version(tmp_path):
    def number(outputs, **simulator):
        outputs = {name: {"after": text} for name, text in outputs.items()}
        simulator |= {"command": "./model", "budget": 50, "outputs": outputs}
        study = {"inputs": {"a": [0, 1]}, "simulator": simulator, "out": tmp_path}
        campaign = plan_study(parse_study(study, tmp_path)).campaign
        campaign.version.save(tmp_path / "store")
        campaign.store.add_attempt(Attempt("design-1", 1, 1, RUN, Outcome({"p": 1})))
        return campaign.version.number

    assert number({"p": "P"}) == number({"p": "P", "q": "Q"}) == number({"p": "P"}) == 1
    assert number({"p": "P", "q": "Flow"}) == 2
    assert number({"p": "P", "q": "Q"}, envmodules=["gcc/13"]) == 3
