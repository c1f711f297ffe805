# Each job serves all the responses. `runs` is `design` before ALM and `alm` after it.


include: "bart_environment.smk"
include: "chang_lee_jobs.smk"


rule check_bart:
    output:
        versions=WORK / "checks" / "bart.json",
    log:
        LOGS / "check_bart.log",
    retries: 0
    localrule: True
    conda:
        bart_environment("bart", STUDY)
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        package=OPTIONS.bart_package,
    shell:
        script("check_r", "params.package", "output.versions")


use rule check_bart as check_tgp with:
    output:
        versions=WORK / "checks" / "sens.json",
    log:
        LOGS / "check_tgp.log",
    conda:
        environment("sens")
    params:
        package="tgp",


rule encode:
    input:
        data=rows_of("{runs}"),
    output:
        problems=CHANG_LEE / "{runs}" / "problems.npz",
    log:
        LOGS / "encode" / "{runs}.log",
    localrule: True
    conda:
        environment("runs")
    resources:
        mem_mb=memory(6),
        runtime=growing(10),
    params:
        campaign=CAMPAIGN_FILE,
        summaries=as_json(STUDY.summaries),
        keep_inputs=as_json(OPTIONS.keep_inputs),
    shell:
        script(
            "encode",
            "input.data",
            "params.campaign",
            "params.summaries",
            "params.keep_inputs",
            "output.problems",
        )


rule bart_run:
    input:
        preconditions,
        problems=CHANG_LEE / "design" / "problems.npz",
    output:
        counts=CHANG_LEE / "bart" / "{number}.json",
    log:
        LOGS / "bart_run" / "{number}.log",
    conda:
        bart_environment("bart", STUDY)
    resources:
        mem_mb=memory(8),
        runtime=growing(30),
    params:
        options=options_of("bart_"),
        seeds=call_seeds("bart", BART_RUNS),
    shell:
        script("bart_run", "input.problems", "params.options", "params.seeds", "output.counts")


rule aggregate:
    input:
        problems=rules.bart_run.input.problems,
        counts=expand(rules.bart_run.output.counts, number=jobs_for(BART_RUNS)),
    output:
        screens=CHANG_LEE / "screens.json",
    log:
        LOGS / "aggregate.log",
    localrule: True
    conda:
        environment("aggregate")
    resources:
        mem_mb=memory(5),
        runtime=growing(10),
    params:
        options=options_of("top_", "keep"),
    shell:
        script("aggregate", "input.problems", "input.counts", "params.options", "output.screens")


rule alm_round:
    input:
        runs_before_alm_round,
        screens=rules.aggregate.output.screens,
    output:
        batch=batch_file("alm-{number}"),
    log:
        LOGS / "alm_round" / "{number}.log",
    # With `simulate`, the longest chain of jobs: it goes before any that can wait.
    priority: 1
    localrule: True
    conda:
        bart_environment("alm", STUDY)
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        campaign=CAMPAIGN_FILE,
        options=options_of("bart_", "alm_", leave="alm_rounds"),
        summaries=as_json(STUDY.summaries),
    shell:
        script(
            "alm_round",
            "params.campaign",
            "input.screens",
            "params.options",
            "params.summaries",
            "wildcards.number",
            "output.batch",
        )


rule sens:
    input:
        problems=rules.encode.output.problems,
        screens=rules.aggregate.output.screens,
    output:
        draws=CHANG_LEE / "{runs}" / "sens" / "{number}.json",
    log:
        LOGS / "sens" / "{runs}-{number}.log",
    conda:
        environment("sens")
    resources:
        mem_mb=growing(2000),
        runtime=growing(sens_minutes),
    params:
        options=options_of("sens_", "nn_", leave="sens_replicates"),
        seeds=call_seeds("sens", OPTIONS.sens_replicates),
    shell:
        script(
            "sens",
            "input.problems",
            "input.screens",
            "params.options",
            "params.seeds",
            "output.draws",
        )


rule inert:
    input:
        **rules.sens.input,
    output:
        effects=CHANG_LEE / "{runs}" / "inert" / "{number}.json",
    log:
        LOGS / "inert" / "{runs}-{number}.log",
    conda:
        environment("inert")
    resources:
        mem_mb=growing(2000),
        runtime=growing(sens_minutes),
    params:
        options=rules.sens.params.options,
        seeds=call_seeds("inert", INERT_RUNS),
    shell:
        script(
            "inert",
            "input.problems",
            "input.screens",
            "params.options",
            "params.seeds",
            "output.effects",
        )


rule stopping_rules:
    input:
        screens=rules.aggregate.output.screens,
        draws=expand(
            rules.sens.output.draws, number=jobs_for(OPTIONS.sens_replicates), allow_missing=True
        ),
        effects=expand(
            rules.inert.output.effects,
            number=jobs_for(INERT_RUNS),
            allow_missing=True,
        ),
    output:
        verdicts=CHANG_LEE / "{runs}" / "verdicts.json",
    log:
        LOGS / "stopping_rules" / "{runs}.log",
    localrule: True
    conda:
        environment("stopping-rules")
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        options=as_json(OPTIONS),
    shell:
        script(
            "stopping_rules",
            "input.screens",
            "input.draws",
            "input.effects",
            "params.options",
            "output.verdicts",
        )


rule chang_lee_selection:
    input:
        data=data_of("chang-lee"),
        screens=rules.aggregate.output.screens,
        verdicts=expand(
            rules.stopping_rules.output.verdicts,
            runs=["design", "alm"] if ALM_ROUNDS else "design",
        ),
        versions=[rules.check_bart.output.versions, rules.check_tgp.output.versions],
    output:
        results=result_of("chang-lee"),
    log:
        LOGS / "chang_lee_selection.log",
    localrule: True
    conda:
        environment("selection")
    resources:
        mem_mb=memory(5),
        runtime=growing(10),
    params:
        options=as_json(OPTIONS),
        summaries=as_json(STUDY.summaries),
        tied=as_json(sorted(CAMPAIGN.space.tied) if CAMPAIGN else []),
        effort=STUDY.effort,
    shell:
        script(
            "chang_lee_selection",
            "input.data",
            "input.screens",
            "input.verdicts",
            "input.versions",
            "params.options",
            "params.summaries",
            "params.tied",
            "params.effort",
            "output.results",
        )
