# What happens before any rule is defined.

import sys
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import pairwise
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
    """Its studies are costly to plan, and Snakemake shows its targets only after parsing."""
    words = [word for flag, word in pairwise(sys.argv) if flag not in ("-d", "--directory")]
    is_asked = any(word.partition("_")[0] == "paper" for word in words)
    return is_asked and not {"table", "simulator"} & config.keys()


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

    with without_traceback():
        return open_study(config, CONTROLLER.study_files, CONTROLLER.deployment)
