# How gp's work is divided into jobs.

from vitalfew.core.files import read_json
from vitalfew.core.seeds import digest

# Snakemake does not lengthen a chain of checkpoints whose last output exists. So each budget, and
# each set of options, has its own files. Rounds that the store already holds are only looked up.
GP_CHAIN = "gp-" + digest(to_json([STUDY.gp, CAMPAIGN and CAMPAIGN.split]))[:8]


def gp_round_runs(number):
    """Empty once gp has said that it is done."""
    decision = checkpoints.gp_round.get(number=number).output.batch
    size = read_json(Path(decision))
    return simulated(f"gp-{number}", size) if size else []


def runs_before_gp_round(wildcards):
    number = int(wildcards.number)
    return gp_round_runs(number - 1) if number > 1 else design_runs()


def all_gp_runs(wildcards):
    marks, number = list(design_runs()), 1
    while latest := gp_round_runs(number):
        marks += latest
        number += 1
    return marks


def gp_screen_jobs(wildcards=None):
    """A table's responses are shared out. Each job has enough to fit that its start-up pays."""
    if not WAITS_FOR_TABLE:
        return 1
    table = TableFacts.load(Path(checkpoints.read_table.get().output.facts))
    cells = table.n_rows * table.n_inputs * table.n_responses
    small_jobs = min(table.n_responses // 6, 15)
    return min(table.n_responses, 1 + max(cells // 50_000, small_jobs))


def gp_results():
    if CAMPAIGN:
        return [WORK / GP_CHAIN / "gp.json"]
    return expand(rules.gp_screen.output.results, number=one_to(gp_screen_jobs()))


FINAL_RUNS["gp"] = GP_CHAIN
ADAPTIVE_RUNS[GP_CHAIN] = all_gp_runs
RESULT_FILES["gp"] = gp_results
