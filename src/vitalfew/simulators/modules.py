"""Environment modules. Snakemake loads them, but runs a job even where that failed."""

import os
import shlex
from pathlib import Path

from vitalfew.core.errors import UserError
from vitalfew.simulators.processes import log_tail

_FAILURE_LOG = "VITALFEW_MODULE_FAILURE"


def loading_command(modules: list[str]) -> str:
    """The start of a rule's shell command: it loads them again, and notes a failure."""
    if not modules:
        return ""
    loads = " && ".join(f"module load {shlex.quote(name)}" for name in modules)
    loads = loads.replace("{", "{{").replace("}", "}}")
    # A cluster job passes through `sh`, which may drop the shell function `module`.
    define = 'type module > /dev/null || . "$MODULESHOME/init/bash"'
    log = "{log:q}.modules"
    return f"set +u; {{{{ {define}; {loads}; }}}} > {log} 2>&1 || export {_FAILURE_LOG}={log}; "


def check_loaded(modules: list[str]) -> None:
    if log := os.environ.get(_FAILURE_LOG):
        raise UserError(
            f"`module load {' '.join(modules)}` failed, so the model was not run. Check "
            f"simulator.envmodules against `module avail`.\n{log_tail(Path(log))}"
        )
