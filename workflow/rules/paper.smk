# The sources' figures. Each part is a study of its own, run by this workflow as a module.

from vitalfew.bundle import SNAKEFILE
from vitalfew.paper.published import CRIME_FIVES, CRIME_RESIDUAL_VARIANCES, EXAMPLES
from vitalfew.paper.studies import open_paper
from vitalfew.study.load import parse_study


include: "bart_environment.smk"


PAPER = OUT / "paper"
FINAL_PAGE = PAPER / "comparison.html"

with without_traceback():
    PARTS, SKIPPED = open_paper(config, PAPER, is_controller=CONTROLLER.is_main_process)

for part, study in PARTS.items():
    part_name = f"paper_{part.replace('-', '_')}"
    rule_prefix = f"{part_name}_"

    module:
        name: part_name
        snakefile:
            str(SNAKEFILE)
        config:
            study

    use rule * from part_name as rule_prefix*

    rule:
        name:
            part_name
        input:
            PAPER / part / "report.html",


REPORTS = {part: getattr(rules, f"paper_{part.replace('-', '_')}_report") for part in PARTS}
# All parts have the same seed, effort and R settings.
SHARED = parse_study(PARTS["example-1"], PAPER)
BART_PACKAGE = SHARED.chang_lee.bart_package
CRIME_MEASURES = [*CRIME_RESIDUAL_VARIANCES, *CRIME_FIVES, "chang-lee", "gp", "cp-bootstrap"]
DESIGNS_PER_JOB, SCREEN_JOBS = {"full": (10, 5), "quick": (5, 1)}[SHARED.effort]


rule paper_repeated_screens:
    output:
        screens=PAPER / "work" / "screens" / "{example}" / "{job}.json",
    log:
        PAPER / "logs" / "repeated_screens" / "{example}-{job}.log",
    conda:
        bart_environment("alm", SHARED)
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        designs=DESIGNS_PER_JOB,
        options=as_json(SHARED.chang_lee),
        seed=SHARED.seed,
    shell:
        script(
            "repeated_screens",
            "wildcards.example",
            "wildcards.job",
            "params.designs",
            "params.options",
            "params.seed",
            "output.screens",
        )


rule paper_screens:
    input:
        screens=expand(
            rules.paper_repeated_screens.output.screens, example=EXAMPLES, job=range(SCREEN_JOBS)
        ),
    output:
        survival=PAPER / "screens.csv",
    log:
        PAPER / "logs" / "screens.log",
    localrule: True
    conda:
        environment("design")
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        script("survival", "input.screens", "output.survival")


if "crime" in PARTS:

    rule paper_crime_fives:
        input:
            results=REPORTS["crime"].input.results,
        output:
            fives=PAPER / "work" / "fives.json",
        log:
            PAPER / "logs" / "crime_fives.log",
        localrule: True
        conda:
            environment("selection")
        resources:
            mem_mb=1000,
            runtime=5,
        shell:
            script("crime_fives", "input.results", "output.fives")

    rule paper_crime_error:
        input:
            problems=rules.paper_crime_bart_run.input.problems,
            fives=rules.paper_crime_fives.output.fives,
        output:
            error=PAPER / "work" / "errors" / "{measure}.json",
        log:
            PAPER / "logs" / "crime_error" / "{measure}.log",
        conda:
            lambda wildcards: (
                environment("sens")
                if wildcards.measure == "tgp"
                else bart_environment("bart", SHARED)
            )
        resources:
            mem_mb=growing(2000),
            runtime=lambda wildcards, attempt: attempt
            * (1440 if wildcards.measure == "tgp" else 60),
        params:
            options=as_json(SHARED.chang_lee),
            effort=SHARED.effort,
            seed=SHARED.seed,
        shell:
            script(
                "crime_error",
                "input.problems",
                "input.fives",
                "params.options",
                "params.effort",
                "params.seed",
                "output.error",
            )

    CRIME_FILES = [
        rules.paper_crime_encode.input.data,
        *rules.paper_crime_fives.output,
        *expand(rules.paper_crime_error.output, measure=CRIME_MEASURES),
    ]


rule paper:
    input:
        [PAPER / part / "summary.json" for part in PARTS],
        survival=rules.paper_screens.output.survival,
        crime=CRIME_FILES if "crime" in PARTS else [],
    output:
        PAPER / "comparison.csv",
        page=FINAL_PAGE,
    log:
        PAPER / "logs" / "comparison.log",
    localrule: True
    conda:
        environment("report")
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        parts=as_json(
            {
                part: {
                    "results": list(rule.input.results),
                    "summary": PAPER / part / "summary.json",
                }
                for part, rule in REPORTS.items()
            }
        ),
        tgp_rows=as_json(SHARED.chang_lee.sens_rows),
        settings=as_json({"effort": SHARED.effort, "package": BART_PACKAGE, "seed": SHARED.seed}),
        skipped=as_json(SKIPPED),
    shell:
        script(
            "comparison",
            "params.parts",
            "input.survival",
            "input.crime",
            "params.tgp_rows",
            "params.settings",
            "params.skipped",
            "output.page",
        )


onstart:
    for part, reason in SKIPPED.items():
        print(f"Skipping {part}: {reason}", flush=True)


onsuccess:
    whole = "; the whole is in comparison.html" if FINAL_PAGE.exists() else ""
    print(f"The figures and tables are in {PAPER.resolve()}{whole}.")
