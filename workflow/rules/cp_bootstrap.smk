KEPT_BY = STUDY.cp_bootstrap.inputs_from


rule cp_bootstrap:
    input:
        data=data_of(KEPT_BY),
        earlier=lambda wildcards: results_of(KEPT_BY) if KEPT_BY else [],
    output:
        results=result_of("cp-bootstrap"),
    log:
        LOGS / "cp_bootstrap.log",
    conda:
        environment("cp-bootstrap")
    resources:
        mem_mb=memory(10, base_mb=2500),
        runtime=growing(30),
    params:
        options=as_json(STUDY.cp_bootstrap),
        summaries=as_json(STUDY.summaries),
        mixtures=as_json(STUDY.mixtures),
        is_alone=as_json(len(STUDY.methods) == 1),
        seed=job_seed("cp-bootstrap"),
    shell:
        script(
            "cp_bootstrap",
            "input.data",
            "input.earlier",
            "params.options",
            "params.summaries",
            "params.mixtures",
            "params.is_alone",
            "params.seed",
            "output.results",
        )


if STUDY.cp_bootstrap.device == "gpu":
    CHECKS.append(WORK / "checks" / "gpu.json")

    use rule cp_bootstrap as cp_bootstrap_gpu with:
        conda:
            environment("cp-bootstrap-gpu")
        resources:
            gpu=1,
            mem_mb=memory(10, base_mb=2500),
            runtime=growing(30),

    ruleorder: cp_bootstrap_gpu > cp_bootstrap

    rule check_gpu:
        output:
            touch(WORK / "checks" / "gpu.json"),
        log:
            LOGS / "check_gpu.log",
        retries: 0
        conda:
            environment("cp-bootstrap-gpu")
        resources:
            gpu=1,
            mem_mb=2000,
            runtime=5,
        shell:
            script("check_gpu")
