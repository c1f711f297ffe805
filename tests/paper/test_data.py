from dataclasses import replace

import pytest

from vitalfew.paper import data
from vitalfew.paper.published import EXAMPLES
from vitalfew.paper.studies import open_paper


@pytest.mark.parametrize("name", data.DATA_SETS)
def test_a_local_copy_is_taken_only_with_the_published_numbers(
    name, shared_data, tmp_path, monkeypatch
):
    assert data.obtain(name, tmp_path / "good") is None
    (tmp_path / name).write_text((shared_data / name).read_text().replace(".7", ".8", 1))
    monkeypatch.setenv("VITALFEW_DATA", str(tmp_path))
    assert "published numbers" in data.obtain(name, tmp_path / "bad")
    assert not (tmp_path / "bad").exists()


def test_body_fat_is_cut_out_of_its_publishers_page(shared_data, tmp_path, monkeypatch):
    rows = (shared_data / "bodyfat.csv").read_text().splitlines()[1:]
    lines = ["Percent body fat = 495/D - 450, for 252 men", *(r.replace(",", "   ") for r in rows)]
    (tmp_path / "page").write_text("\n  ".join([*lines, "References: 1985, vol. 17"]))
    served = replace(data.DATA_SETS["bodyfat.csv"], url=(tmp_path / "page").as_uri())
    monkeypatch.setitem(data.DATA_SETS, "bodyfat.csv", served)
    monkeypatch.delenv("VITALFEW_DATA")
    assert data.obtain("bodyfat.csv", tmp_path) is None
    assert (tmp_path / "bodyfat.csv").read_text().splitlines()[1:] == rows


def test_what_cannot_be_had_is_named_and_the_rest_remains(tmp_path, monkeypatch):
    monkeypatch.setenv("VITALFEW_DATA", str(tmp_path / "empty"))
    parts, skipped = open_paper({"effort": "quick"}, tmp_path, is_controller=True)
    assert set(skipped) == {"crime", "crime-published-30", "body-fat", "bank"}
    assert "communities.data" in skipped["crime"]
    assert {"example-1", "example-2", "fire-rescue", "ericsson"} < parts.keys()
    assert len((tmp_path / "data" / "synthetic-ericsson.csv").read_text().splitlines()) == 1 + 128


def test_repeats_differ_in_the_seed_and_the_lists_are_the_papers(tmp_path, monkeypatch):
    monkeypatch.setenv("VITALFEW_DATA", str(tmp_path / "empty"))
    config = {"seed": 5, "repeats": 3, "chang_lee": {"alm_rounds": 2}}
    parts, _ = open_paper(config, tmp_path, is_controller=True)
    for name, example in EXAMPLES.items():
        given = [study for part, study in parts.items() if part.startswith(f"{name}-published-30")]
        assert [study["seed"] for study in given] == [5, 6, 7]
        inputs = [f"x{number}" for number in sorted(example.by_main_effect)]
        assert given[-1]["chang_lee"] == {"keep_inputs": inputs, "alm_rounds": 2}
