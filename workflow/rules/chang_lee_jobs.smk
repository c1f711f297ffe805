# How chang-lee's work is divided into jobs.

from vitalfew.chang_lee.options import check_keep_inputs

CHANG_LEE = WORK / "chang-lee"
OPTIONS = STUDY.chang_lee
ALM_ROUNDS = len(CAMPAIGN.split.batches_of("alm")) if CAMPAIGN else 0
FINAL_RUNS["chang-lee"] = "alm" if ALM_ROUNDS else "design"
CHECKS += [WORK / "checks" / "bart.json", WORK / "checks" / "sens.json"]
BART_RUNS = 0 if OPTIONS.keep_inputs else OPTIONS.bart_runs
INERT_RUNS = min(OPTIONS.most_kept, PLAN.n_inputs)
# At quick effort, starting R takes about as long as a call of BART or tgp.
CALLS_PER_JOB = 10 if STUDY.effort == "quick" else 1

if CAMPAIGN:
    with without_traceback():
        check_keep_inputs(OPTIONS.keep_inputs, [spec.name for spec in CAMPAIGN.inputs])


def options_of(*prefixes, leave=None):
    """The options of one stage, so that changing others does not repeat it."""
    options = vars(OPTIONS).items()
    return as_json({k: v for k, v in options if k.startswith(prefixes) and k != leave})


def jobs_for(calls):
    return one_to(len(one_to(calls)[::CALLS_PER_JOB]))


def call_seeds(stage, calls):
    """The numbers of a job's calls, each with a seed that does not depend on their grouping."""

    def seeds(wildcards):
        *runs, job = wildcards
        own = one_to(calls)[(int(job) - 1) * CALLS_PER_JOB :][:CALLS_PER_JOB]
        return to_json({call: derive_seed(STUDY.seed, stage, *runs, str(call)) for call in own})

    return seeds


def sens_minutes():
    """tgp's cost is cubic in the rows: up to four minutes for 250 at its default chain."""
    steps = OPTIONS.sens_burn + OPTIONS.sens_draws * OPTIONS.sens_thin
    rows = min(data_size().n_rows, OPTIONS.sens_rows or PLAN.n_rows)
    return round(15 + (rows / 250) ** 3 * steps / 8000 * 4 * CALLS_PER_JOB)


def runs_before_alm_round(wildcards):
    previous = f"alm-{int(wildcards.number) - 1}"
    size = CAMPAIGN.split.fixed_batches.get(previous)
    return simulated(previous, size) if size else design_runs()
