include: "gp_jobs.smk"


if STUDY.table:

    rule gp_screen:
        input:
            data=data_of("gp"),
        output:
            results=WORK / "results" / "{number}" / "gp.json",
        log:
            LOGS / "gp_screen" / "{number}.log",
        conda:
            environment("gp")
        resources:
            mem_mb=memory(15),
            runtime=growing(60),
        params:
            options=as_json(STUDY.gp),
            seed=derive_seed(STUDY.seed, "gp"),
            jobs=gp_screen_jobs,
        shell:
            script(
                "gp_screen",
                "input.data",
                "wildcards.number",
                "params.jobs",
                "params.options",
                "params.seed",
                "output.results",
            )

else:

    checkpoint gp_round:
        input:
            runs_before_gp_round,
        output:
            batch=WORK / GP_CHAIN / "{number}.json",
        log:
            LOGS / "gp_round" / "{number}.log",
        localrule: True
        conda:
            environment("gp")
        resources:
            mem_mb=memory(20),
            runtime=growing(30),
        params:
            campaign=CAMPAIGN_FILE,
            options=as_json(STUDY.gp),
            budget=CAMPAIGN.split.adaptive_budget,
        shell:
            script(
                "gp_round",
                "params.campaign",
                "params.options",
                "params.budget",
                "wildcards.number",
                "output.batch",
            )

    rule gp_study:
        input:
            all_gp_runs,
        output:
            results=WORK / GP_CHAIN / "gp.json",
        log:
            LOGS / "gp_study.log",
        localrule: True
        conda:
            environment("gp")
        resources:
            mem_mb=memory(20),
            runtime=growing(30),
        params:
            campaign=CAMPAIGN_FILE,
            options=as_json(STUDY.gp),
            budget=CAMPAIGN.split.adaptive_budget,
        shell:
            script(
                "gp_study", "params.campaign", "params.options", "params.budget", "output.results"
            )
