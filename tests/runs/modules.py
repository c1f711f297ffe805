"""Environment modules, as a cluster's login shell provides them."""

import os
import subprocess
from pathlib import Path

import pytest

INIT = Path("/usr/share/modules/init/bash")


def module_environment(folder):
    """The variables of a shell that has `module`, and one module: solver/200."""
    if not INIT.exists():
        pytest.skip("needs environment modules")
    (folder / "modules" / "solver").mkdir(parents=True)
    (folder / "modules" / "solver" / "200").write_text("#%Module\nsetenv SOLVER_VERSION 200\n")
    shell = ["bash", "-c", f'. {INIT} && module use "$0" && env -0', folder / "modules"]
    variables = os.fsdecode(subprocess.check_output(shell)).split("\0")[:-1]
    return dict(variable.split("=", 1) for variable in variables)
