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
from vitalfew.inspection import only_inspects
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan

DEPLOYMENT = [method.item_to_choice() for method in workflow.deployment_settings.deployment_method]
# Snakemake settles what it was asked to do only after parsing.
DRY_RUN = workflow.output_settings.dryrun or only_inspects(sys.argv)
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
    if not workflow.is_main_process:
        return Plan.load(OUT)

    from vitalfew.study.opening import open_study

    with without_traceback():
        plan = open_study(config, workflow.overwrite_configfiles, DEPLOYMENT, dry_run=DRY_RUN)
    if workflow.output_settings.dryrun:
        logger.info("\n".join(plan.lines + plan.notices))
    clear_stale_lock()
    return plan


def clear_stale_lock():
    """Once the output folder is ours alone, Snakemake's lock on it is that of a killed run."""
    if workflow.is_main_process and workflow.modifier.is_main_snakefile() and not DRY_RUN:
        for lock in Path(".snakemake", "locks").glob("*.lock"):
            lock.unlink()
