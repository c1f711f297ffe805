# What happens before any rule is defined.

import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

# A checkout works without being installed.
if not find_spec("vitalfew"):
    sys.path.insert(0, str(Path(workflow.current_basedir).parents[1] / "src"))

from vitalfew.core.errors import UserError
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan
from vitalfew.workflow.adapter import Controller

CONTROLLER = Controller(workflow)
OUT = Path(config.get("out", Study.out))


def wants_paper():
    if {"table", "simulator"} & config.keys():
        return False
    return config.pop("paper", False) or CONTROLLER.names_target("paper")


@contextmanager
def without_traceback():
    try:
        yield
    except UserError as error:
        sys.exit(f"{error.label}: {error}")


def open_plan():
    """The controller validates the study and settles the plan; a cluster job reads it back."""
    if not CONTROLLER.is_main_process:
        return Plan.load(OUT)

    from vitalfew.study.opening import open_study
    from vitalfew.study.yaml_files import as_written

    with without_traceback():
        written = as_written(config, CONTROLLER.config_files)
        return open_study(written, CONTROLLER.study_files, CONTROLLER.deployment)
