# Runs go to the store, which is no rule's output. Outputs here only mark what it holds.


include: "simulator_jobs.smk"


rule first_design:
    input:
        preconditions,
    output:
        batch=batch_file("design-{number}"),
    log:
        LOGS / "first_design" / "{number}.log",
    localrule: True
    conda:
        environment("design")
    resources:
        mem_mb=memory(20),
        runtime=growing(10),
    params:
        campaign=CAMPAIGN_FILE,
        kind=STUDY.design.kind,
    shell:
        script("first_design", "params.campaign", "params.kind", "wildcards.number", "output.batch")


if STUDY.simulator.manual:

    rule request_runs:
        input:
            proposal_of_batch,
        output:
            touch(WORK / "simulated" / "{batch}" / "by-hand.done"),
        log:
            LOGS / "request_runs" / "{batch}.log",
        retries: 0
        localrule: True
        conda:
            environment("manual")
        resources:
            mem_mb=memory(20),
            runtime=10,
        params:
            campaign=CAMPAIGN_FILE,
        shell:
            script("request_runs", "params.campaign", "wildcards.batch")

else:

    rule simulate:
        input:
            proposal_of_batch,
        output:
            touch(WORK / "simulated" / "{batch}" / "{first}-{last}.done"),
        log:
            LOGS / "simulate" / "{batch}" / "{first}-{last}.log",
        # Before any job that can wait, and the longest first.
        priority: runs_in_job
        localrule: bool(STUDY.simulator.builtin)
        conda:
            simulator_environment()
        envmodules:
            *STUDY.simulator.envmodules,
        threads: STUDY.simulator.resources.threads
        resources:
            **simulator_resources(),
        params:
            campaign=CAMPAIGN_FILE,
            retries=STUDY.simulator.retries,
        shell:
            simulator_script(
                "simulate",
                "params.campaign",
                "wildcards.batch",
                "wildcards.first",
                "wildcards.last",
                "resources.on_cluster",
            )

    checkpoint time_runs:
        input:
            proposal_of_batch,
        output:
            touch(WORK / "timed" / "{batch}.done"),
        log:
            LOGS / "time_runs" / "{batch}.log",
        conda:
            simulator_environment()
        envmodules:
            *STUDY.simulator.envmodules,
        threads: STUDY.simulator.resources.threads
        resources:
            **simulator_resources(),
        params:
            campaign=CAMPAIGN_FILE,
        shell:
            simulator_script("time_runs", "params.campaign", "wildcards.batch")


rule gather_runs:
    input:
        runs_to_gather,
    output:
        data=rows_of("{runs}"),
    log:
        LOGS / "gather_runs" / "{runs}.log",
    localrule: True
    conda:
        environment("runs")
    resources:
        mem_mb=memory(20),
        runtime=growing(10),
    params:
        campaign=CAMPAIGN_FILE,
        method=lambda wildcards: wildcards.runs.partition("-")[0],
        rounds=lambda wildcards: to_json(len(CAMPAIGN.split.batches_of(wildcards.runs)) or None),
    shell:
        script("gather_runs", "params.campaign", "params.method", "params.rounds", "output.data")
