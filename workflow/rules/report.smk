from vitalfew.study.folder import RUN_OUTPUTS


rule report:
    input:
        results=[file for method in STUDY.methods for file in results_of(method)],
    output:
        [OUT / name for name in ("summary.json", "answer.txt")],
        [OUT / name for name in RUN_OUTPUTS if CAMPAIGN],
        report(OUT / "selection.csv", caption="../report/selection.rst", category="Answer"),
        # Copies: Snakemake empties a folder that is an output, and users add files to figures/.
        gallery=report(
            directory(OUT / "work" / "gallery"),
            patterns=["{figure}.png"],
            caption="../report/figure.rst",
            category="Figures",
        ),
        page=report(FINAL_PAGE, caption="../report/page.rst", category="Answer"),
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        environment("report")
    # For drawing. A simulator may return any number of responses.
    threads: 8 if CAMPAIGN else min(PLAN.n_responses, 8)
    resources:
        mem_mb=memory(20),
        runtime=growing(10),
    params:
        campaign=CAMPAIGN_FILE,
        source=as_json(report_source()),
    shell:
        script(
            "report",
            "input.results",
            "params.campaign",
            "params.source",
            "threads",
            "output.page",
            "output.gallery",
        )
