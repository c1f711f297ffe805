# Validates the study and settles its plan, before any rule is defined.

import sys
from importlib.util import find_spec
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

# A checkout works without being installed.
if not find_spec("vitalfew"):
    sys.path.insert(0, str(Path(workflow.current_basedir).parents[1] / "src"))

from vitalfew.errors import UserError
from vitalfew.study.folder import RUN_OUTPUTS, answer_text
from vitalfew.study.plan import Plan

DEPLOYMENT = workflow.deployment_settings.deployment_method
USES_CONDA = DeploymentMethod.CONDA in DEPLOYMENT


def open_study():
    if not workflow.is_main_process:
        return Plan.load(Path(config.get("out", "results")))

    from vitalfew.study.opening import open_study

    try:
        plan = open_study(
            config,
            workflow.overwrite_configfiles,
            deployment=[method.item_to_choice() for method in DEPLOYMENT],
            dry_run=workflow.output_settings.dryrun,
        )
    except UserError as error:
        sys.exit(f"{error.label}: {error}")
    if workflow.output_settings.dryrun:
        logger.info("\n".join(plan.lines + plan.notices))
    elif workflow.modifier.is_main_snakefile():
        # The output folder is now ours alone, so a lock on it is that of a killed run.
        for lock in Path(".snakemake", "locks").glob("*.lock"):
            lock.unlink()
    return plan


PLAN = open_study()
STUDY, CAMPAIGN = PLAN.study, PLAN.campaign
OUT, WORK, LOGS = STUDY.out, PLAN.work, STUDY.out / "logs"
FIXED_BATCHES = CAMPAIGN.split.fixed_batches if CAMPAIGN else {}
ALM_ROUNDS = len(CAMPAIGN.split.batches_of("alm")) if CAMPAIGN else 0
CAMPAIGN_FILE = f"@{PLAN.campaign_file}" if CAMPAIGN else "null"
ON_GPU = "cp-bootstrap" in STUDY.methods and STUDY.cp_bootstrap.device == "gpu"


wildcard_constraints:
    number=r"[1-9]\d*",
    first=r"\d+",
    last=r"\d+",
    batch=r"(design|alm|gp)-\d+",
    runs="design|alm|gp",
