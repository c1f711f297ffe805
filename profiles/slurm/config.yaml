# For any Slurm cluster with a shared file system. It needs snakemake-executor-plugin-slurm.
# Each rule states its own time and memory, and doubles both on a retry.
executor: slurm
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60
# An adaptive study waits for each round, so it should hear soon that a round has ended.
slurm-init-seconds-before-status-checks: 10

# Copy this folder, and add what your site asks for:
# default-resources:
#   slurm_account: my_project
#   slurm_partition: standard
# set-resources:
#   check_gpu: {slurm_partition: gpu}
#   cp_bootstrap_gpu: {slurm_partition: gpu}
