# Which files a job waits for.

from functools import cache

# A method's rule file adds to these only where it differs from a single job on the first design.
CHECKS = []  # files whose jobs must succeed before a simulator run is spent
FINAL_RUNS = {}  # method -> the name of the runs that it ends with
ADAPTIVE_RUNS = {}  # such a name -> an input function, where the plan does not list the batches
RESULT_FILES = {}  # method -> a function that lists its results


# No input is `ancient`: when the job behind such a file is repeated, Snakemake plans nothing after
# it, and ends without an answer. A repeated job only looks up the runs that the store holds.
def preconditions(wildcards):
    return CHECKS


def batch_file(batch):
    return WORK / "batches" / f"{batch}.json"


def proposal_of_batch(wildcards):
    """An adaptive batch's runs are asked for only once its checkpoint has stored it."""
    is_planned = wildcards.batch in CAMPAIGN.split.fixed_batches
    return batch_file(wildcards.batch) if is_planned else []


@cache
def planned_runs(kind):
    batches = CAMPAIGN.split.batches_of(kind)
    return [mark for batch, size in batches.items() for mark in simulated(batch, size)]


def design_runs():
    return planned_runs("design")


def runs_to_gather(wildcards):
    if wildcards.runs in ADAPTIVE_RUNS:
        return ADAPTIVE_RUNS[wildcards.runs](wildcards)
    return planned_runs(wildcards.runs)


def rows_of(runs):
    return data_file(WORK, runs if CAMPAIGN else "design")


def data_of(method):
    """The rows that a method ends with."""
    return rows_of(FINAL_RUNS.get(method, "design"))


def result_of(method):
    return WORK / "results" / f"{method}.json"


def results_of(method):
    return RESULT_FILES[method]() if method in RESULT_FILES else [result_of(method)]


def all_results(wildcards=None):
    return [file for method in STUDY.methods for file in results_of(method)]


def one_to(count):
    return range(1, count + 1)
