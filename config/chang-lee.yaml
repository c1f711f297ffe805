# Every published stage on the first example of Chang and Lee (2015): 150 runs, then 100 rounds of
# ALM. It takes about 40 minutes on two cores; `--config effort=quick` takes minutes.
seed: 1
methods: [chang-lee, cp-bootstrap]
simulator:
  builtin: example-1
cp_bootstrap:
  inputs_from: chang-lee
