import os

import pytest

from vitalfew.simulators.fingerprint import watched_files
from vitalfew.simulators.options import SimulatorOptions


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("python {study}/model.py {input} {output}", ["model.py"]),
        ('"{study}/model" --mesh={study}/mesh.dat >> {study}/log.txt', ["mesh.dat", "model"]),
        ("cd {study} && python model.py {input}", [".", "model.py"]),
        ("solver {input} | tail -1 2>/dev/null", ["bin/solver"]),
    ],
)
def test_files_that_a_command_names(tmp_path, monkeypatch, command, files):
    study = tmp_path / "it's here"
    (study / "bin").mkdir(parents=True)
    (study / "model.py").touch()
    (study / "bin" / "solver").touch(mode=0o755)
    monkeypatch.setenv("PATH", f"{study / 'bin'}{os.pathsep}/usr/bin")
    assert watched_files(SimulatorOptions(command=command), study) == files


def test_a_modules_file_is_found_without_running_it(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack" / "__init__.py").write_text("raise SystemExit")
    (tmp_path / "pack" / "model.py").touch()
    options = SimulatorOptions(python="pack.model:f", watch=[tmp_path / "data.txt"])
    assert watched_files(options, tmp_path) == ["data.txt", "pack/model.py"]
