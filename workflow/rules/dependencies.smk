# Which files a job waits for.

from functools import cache

from vitalfew.core.files import read_json
from vitalfew.core.seeds import digest
from vitalfew.study.plan import data_file

# Snakemake does not lengthen a chain of checkpoints whose last output exists. So each budget, and
# each set of options, has its own files. Rounds that the store already holds are only looked up.
GP_CHAIN = "gp-" + digest(to_json([STUDY.gp, CAMPAIGN and CAMPAIGN.split]))[:8]


def preconditions():
    """Checks that must pass before a simulator run is spent."""
    checks = ["bart", "sens"] * ("chang-lee" in STUDY.methods) + ["gpu"] * ON_GPU
    return [WORK / "checks" / f"{check}.json" for check in checks]


def batch_file(batch):
    return WORK / "batches" / f"{batch}.json"


def proposal_of_batch(wildcards):
    """A gp batch's runs are asked for only once its checkpoint has stored it."""
    return [] if wildcards.batch.startswith("gp") else ancient(batch_file(wildcards.batch))


@cache
def design_runs():
    designs = CAMPAIGN.split.batches_of("design")
    return [mark for batch, size in designs.items() for mark in simulated(batch, size)]


def runs_before_alm_round(wildcards):
    previous = f"alm-{int(wildcards.number) - 1}"
    size = CAMPAIGN.split.fixed_batches.get(previous)
    return simulated(previous, size) if size else design_runs()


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


def runs_to_gather(wildcards):
    if wildcards.runs == GP_CHAIN:
        return all_gp_runs(wildcards)
    rounds = CAMPAIGN.split.batches_of(wildcards.runs)
    return [mark for batch, size in rounds.items() for mark in simulated(batch, size)]


def rows_of(runs):
    return data_file(WORK, runs if CAMPAIGN else "design")


def data_of(method):
    """The rows that a method ends with."""
    own = {"gp": GP_CHAIN, "chang-lee": "alm" if ALM_ROUNDS else "design"}
    return rows_of(own.get(method, "design"))


def result_of(method):
    folder = GP_CHAIN if CAMPAIGN and method == "gp" else "results"
    return WORK / folder / f"{method}.json"


def results_of(method):
    """gp shares a table's responses out among jobs."""
    if method == "gp" and STUDY.table:
        return expand(rules.gp_screen.output.results, number=one_to(gp_screen_jobs()))
    return [result_of(method)]


def one_to(count):
    return range(1, count + 1)
