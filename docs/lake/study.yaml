inputs:
  load: [1, 4]
  flushing: {distribution: log-uniform, lower: 0.02, upper: 0.2}
  settling: [0.01, 0.03]
  growth: {distribution: triangular, lower: 0.6, mode: 0.8, upper: 1.2}
  half_saturation: {distribution: log-normal, mean: 1.6, sd: 0.2}
  grazing: [0.01, 0.05]
  p0: [5, 50]
  a0: [1, 5]
  print_every: {distribution: integer, lower: 30, upper: 90}

simulator:
  command: "{study}/lake"
  templates: {lake.nml: lake.nml.template}
  outputs:
    phosphorus: {after: "Dissolved P"}
    algae: {after: "Algae"}
  budget: 100
  timeout: 60
