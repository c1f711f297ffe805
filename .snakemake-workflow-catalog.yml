usage:
  mandatory-flags:
    desc: The rules call the vitalfew library, so install this repository with pip beside Snakemake.
  software-stack-deployment:
    conda: true
  report: true
