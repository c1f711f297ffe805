# Figure 1 and Table 1 of Chang and Lee, on the 30 inputs that their own screen kept.
methods: [chang-lee]
simulator: {builtin: example-1}
chang_lee:
  keep_inputs: [
    x1, x3, x6, x8, x9, x10, x14, x15, x17, x24, x26, x35, x39, x40, x43, x47, x48, x49, x50,
    x51, x62, x72, x74, x77, x87, x88, x89, x93, x94, x96
  ]
