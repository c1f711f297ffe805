# The parameters and resources that follow from the study.

from importlib.metadata import version

from vitalfew.core.seeds import derive_seed


def job_seed(name):
    return lambda wildcards: derive_seed(STUDY.seed, name, *wildcards)


def memory(copies, base_mb=1000):
    """For a job that holds so many copies of the data."""
    return growing(round(base_mb + copies * PLAN.n_rows * PLAN.n_inputs * 8e-6))


def runs_in_job(wildcards):
    return int(wildcards.last) - int(wildcards.first) + 1


def simulator_resources():
    options = STUDY.simulator
    needs = options.resources
    minutes = needs.runtime or (options.timeout / 60 + 1 if options.timeout else 60)

    def runtime(wildcards, attempt):
        runs = 1 if options.builtin else runs_in_job(wildcards)
        return round(minutes * runs * (1 + options.retries)) * 2 ** (attempt - 1)

    resources = {"mem_mb": growing(needs.mem_mb), "runtime": runtime}
    if needs.partition:
        resources["slurm_partition"] = needs.partition
    if needs.tasks:
        # With `mpi`, the executor leaves it to the command to start the tasks.
        resources |= {"tasks": needs.tasks, "mpi": "srun"}
    return resources | needs.other


def simulator_environment():
    named = STUDY.simulator.conda
    if named and (STUDY.folder / named).exists():
        return str(STUDY.folder / named)
    return named or environment("simulate")


def report_source():
    origin = STUDY.table.path.name if STUDY.table else STUDY.simulator.title
    unused = {"gp", "chang_lee", "cp_bootstrap"} - {m.replace("-", "_") for m in STUDY.methods}
    unused |= {"inputs", "folder", "out", *(["simulator", "design"] if STUDY.table else ["table"])}
    return {
        "title": origin,
        "description": PLAN.lines,
        "warnings": PLAN.notices,
        "seed": STUDY.seed,
        "details": {"versions": {"snakemake": version("snakemake")}},
        "settings": {name: value for name, value in vars(STUDY).items() if name not in unused},
    }


def options_of(*prefixes, leave=None):
    """The chang-lee options of one stage, so that changing others does not repeat it."""
    options = vars(STUDY.chang_lee).items()
    return as_json({k: v for k, v in options if k.startswith(prefixes) and k != leave})


def gp_screen_jobs():
    """Each has enough cells to fit that its start-up pays."""
    cells = PLAN.n_rows * PLAN.n_inputs * PLAN.n_responses
    return min(PLAN.n_responses, 1 + max(cells // 50_000, PLAN.n_responses // 6))


def sens_minutes():
    """tgp's cost is cubic in the rows: about a minute for 250 at its default chain."""
    options = STUDY.chang_lee
    rows = min(PLAN.n_rows, options.sens_rows or PLAN.n_rows)
    steps = options.sens_burn + options.sens_draws * options.sens_thin
    return round(15 + (rows / 250) ** 3 * steps / 8000 * 2)
