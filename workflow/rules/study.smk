from vitalfew.methods import METHODS
from vitalfew.study.earlier import earlier_answer_notice
from vitalfew.study.folder import answer_text
from vitalfew.study.lock import lock
from vitalfew.study.plan import TableFacts, data_file, plan_file
from vitalfew.study.start import start_study

PLAN = open_plan()
STUDY, CAMPAIGN, WORK, LOGS = PLAN.study, PLAN.campaign, PLAN.work, PLAN.logs
CAMPAIGN_FILE = f"@{PLAN.campaign_file}" if CAMPAIGN else "null"
TABLE_FACTS = WORK / "table.json"
# With several responses, the number of jobs is known only once the table has been read.
WAITS_FOR_TABLE = bool(STUDY.table) and len(STUDY.table.responses + STUDY.table.series) != 1
ALM_ROUNDS = len(CAMPAIGN.split.batches_of("alm")) if CAMPAIGN else 0
FINAL_PAGE = [OUT / "report.html", PLAN.receipt]
ON_GPU = "cp-bootstrap" in STUDY.methods and STUDY.cp_bootstrap.device == "gpu"


wildcard_constraints:
    number=r"[1-9]\d*",
    first=r"\d+",
    last=r"\d+",
    batch=r"[a-z]+-\d+",
    runs=r"[\w-]+",


include: "dependencies.smk"
include: "settings.smk"


if CAMPAIGN:

    include: "simulate.smk"

else:

    include: "read_table.smk"


for method in STUDY.methods:

    include: f"{METHODS[method].section}.smk"


include: "report.smk"


def show_plan():
    for line in PLAN.lines + PLAN.notices:
        print(line, flush=True)


def start():
    """Reading the Snakefile writes nothing. This does, once a job of the study is about to run."""
    lock(OUT)
    start_study(PLAN)
    show_plan()


CONTROLLER.before_first_job(LOGS, start)
if CONTROLLER.is_dry_run:
    show_plan()


onsuccess:
    if PLAN.receipt.exists():
        print(f"{answer_text(OUT)}\n{earlier_answer_notice(OUT, PLAN.receipt)}".rstrip())
