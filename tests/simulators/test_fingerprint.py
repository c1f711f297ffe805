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
    assert watched_files(options, tmp_path) == ["data.txt", "pack/__init__.py", "pack/model.py"]


@pytest.mark.parametrize(
    "simulator",
    [{"command": "python {study}/code/model.py {input} {output}"}, {"python": "code/model.py:f"}],
)
def test_a_python_models_own_imports_are_followed(tmp_path, simulator):
    sources = {
        "code/model.py": "import numpy, helper\ndef f(x):\n    from physics.flow import drag",
        "code/helper.py": "import model\nfrom loose.inner import part",
        "code/loose/inner/part.py": "not Python at all (",
        "code/physics/__init__.py": "from . import constants",
        "code/physics/constants.py": "G = 9.81",
        "code/physics/flow.py": "from .tables.air import *",
        "code/physics/tables/air.py": "from ..units import METRE",
        "code/physics/units.py": "METRE = 1",
    }
    unused = {"code/plot_results.py": "import model", "code/physics/heat.py": "K = 1"}
    for name, text in (sources | unused).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert watched_files(SimulatorOptions(**simulator), tmp_path) == sorted(sources)
