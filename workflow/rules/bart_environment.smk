def bart_environment(stage, study):
    is_dbarts = study.chang_lee.bart_package == "dbarts"
    return environment(f"{stage}-dbarts" if is_dbarts else stage)
