def table_files(wildcards):
    """As the study writes them, where that is right, so that they match another rule's output."""
    written = [str(value) for value in config["table"].values() if isinstance(value, str | Path)]
    by_place = {Path(name).resolve(): name for name in written}
    return [by_place.get(file.resolve(), file) for file in STUDY.table_files]


def table_stamps(wildcards):
    """Snakemake alone would miss a table that is replaced by an older file."""
    found = [file.stat() for file in STUDY.table_files if file.exists()]
    return [(status.st_size, status.st_mtime_ns) for status in found]


checkpoint read_table:
    input:
        table_files,
    output:
        data=data_file(WORK, "design"),
        facts=TABLE_FACTS,
    log:
        LOGS / "read_table.log",
    retries: 0
    localrule: True
    conda:
        environment("manual")
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        options=as_json(STUDY.table),
        stamps=table_stamps,
    shell:
        # The user sees what was read, and what was left out, before any fit.
        script("read_table", "params.options", "output.data", "output.facts") + " && cat {log:q}"
