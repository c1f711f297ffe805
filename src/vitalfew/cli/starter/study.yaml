# Run this with:  vitalfew run study.yaml
# Paths are relative to this file.

seed: 1
methods: [gp]        # also: chang-lee (needs R) and cp-bootstrap

# A row for each input. Other distributions take the columns distribution, mean, sd, mode, levels.
inputs: inputs.csv

simulator:
  # Each run starts in a folder of its own. The command reads a JSON object of inputs at {input},
  # and writes a JSON object of responses at {output}. {study} is this folder; {seed} is offered.
  command: "python {study}/model.py {input} {output}"

  # The most runs to make, the check included. Raise it later, and the study goes on.
  budget: 100

  # timeout: 3600    # seconds, after which a run counts as failed
  # retries: 1       # for a model that fails by chance
  # resources: {threads: 4, mem_mb: 8000, runtime: 120}

  # In place of `command`:
  # python: model.py:flow
  # manual: true     # you make the runs, and fill in a CSV file
