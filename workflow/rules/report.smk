from importlib.metadata import version

from vitalfew.study.folder import RUN_OUTPUTS


# With `update`, Snakemake leaves an earlier answer in place, for the job to archive.
rule report:
    input:
        results=all_results if WAITS_FOR_TABLE else all_results(),
        table=TABLE_FACTS if STUDY.table else [],
    output:
        update(OUT / "summary.json"),
        update(OUT / "answer.txt"),
        [update(OUT / name) for name in RUN_OUTPUTS if CAMPAIGN],
        report(update(OUT / "selection.csv"), caption="../report/selection.rst", category="Answer"),
        # Copies: Snakemake empties a folder that is an output, and users add files to figures/.
        gallery=report(
            directory(WORK / "gallery"),
            patterns=["{figure}.png"],
            caption="../report/figure.rst",
            category="Figures",
        ),
        page=report(update(OUT / "report.html"), caption="../report/page.rst", category="Answer"),
        receipt=PLAN.receipt,
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        environment("report")
    threads: 8  # for drawing
    resources:
        mem_mb=memory(20),
        runtime=growing(10),
    params:
        plan=f"@{plan_file(OUT)}",
        study=PLAN.receipt.stem,  # a digest, so that any change to the study repeats the report
        versions=as_json({"snakemake": version("snakemake")}),
    shell:
        script(
            "report",
            "input.results",
            "input.table",
            "params.plan",
            "params.versions",
            "threads",
            "output.gallery",
        )
