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
WAITS_FOR_TABLE = bool(STUDY.table) and not STUDY.table.names_one_response
FINAL_PAGE = [OUT / "report.html", PLAN.receipt]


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


# In the table's order, so that a method may build on an earlier one.
for method in METHODS.values():
    if method.name in STUDY.methods:

        include: f"{method.section}.smk"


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
