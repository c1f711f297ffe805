# Snakemake applies this to every run of the workflow.
rerun-incomplete: true
show-failed-logs: true
# The default scheduler solves an integer program at each step, which costs more than a short job.
scheduler: greedy
# vitalfew locks the output folder itself, in a way that leaves no stale lock after a crash.
nolock: true
