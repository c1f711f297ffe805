rule read_table:
    input:
        [path for path in (STUDY.table.path, STUDY.table.responses_path) if path],
    output:
        data=WORK / "data" / "design.npz",
    log:
        LOGS / "read_table.log",
    conda:
        environment("table")
    resources:
        mem_mb=memory(10),
        runtime=growing(15),
    params:
        options=as_json(STUDY.table),
    shell:
        script("read_table", "params.options", "output.data")
