import threading

from vitalfew.study.folder import answer_text

PLAN = open_plan()
STUDY, CAMPAIGN, WORK, LOGS = PLAN.study, PLAN.campaign, PLAN.work, OUT / "logs"
CAMPAIGN_FILE = f"@{PLAN.campaign_file}" if CAMPAIGN else "null"
ALM_ROUNDS = len(CAMPAIGN.split.batches_of("alm")) if CAMPAIGN else 0
FINAL_PAGE = OUT / "report.html"
ON_GPU = "cp-bootstrap" in STUDY.methods and STUDY.cp_bootstrap.device == "gpu"


wildcard_constraints:
    number=r"[1-9]\d*",
    first=r"\d+",
    last=r"\d+",
    batch=r"(design|alm|gp)-\d+",
    runs=r"design|alm|gp-\w+",


include: "dependencies.smk"
include: "settings.smk"


if CAMPAIGN:

    include: "simulate.smk"


for method in STUDY.methods:

    include: f"{method.replace('-', '_')}.smk"


include: "report.smk"


onstart:
    print(*PLAN.lines, *PLAN.notices, sep="\n", flush=True)


onsuccess:
    if (OUT / "answer.txt").exists():
        print(answer_text(OUT))
    # The scheduler leaves a timer for jobs to come, which would hold the exit up for a second.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
