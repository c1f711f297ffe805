# The demo: the first example of Chang and Lee (2015), in which 7 of 100 inputs matter.
seed: 1
methods: [gp]
simulator:
  builtin: example-1
  budget: 120
