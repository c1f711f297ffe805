# The parameters and resources that follow from the study.

from vitalfew.core.seeds import derive_seed


def job_seed(name):
    return lambda wildcards: derive_seed(STUDY.seed, name, *wildcards)


def data_size():
    """`n_rows` and `n_inputs`. Snakemake asks for a job's resources anew once it can start."""
    if CAMPAIGN:
        return PLAN
    return TableFacts.load(TABLE_FACTS) if TABLE_FACTS.exists() else TableFacts()


def memory(copies, base_mb=1000):
    """For a job that holds so many copies of the data."""

    def megabytes():
        size = data_size()
        return round(base_mb + copies * size.n_rows * size.n_inputs * 8e-6)

    return growing(megabytes)
