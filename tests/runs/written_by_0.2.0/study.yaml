seed: 1
inputs:
  a: [0, 1]
  b: {distribution: triangular, lower: 0, mode: 0.4, upper: 1}
  c: [0, 1]
  d: {distribution: log-uniform, lower: 0.1, upper: 1}
  kind: {levels: [slow, fast]}
simulator:
  python: model.py:model
  budget: 50
  runs_per_job: 50
