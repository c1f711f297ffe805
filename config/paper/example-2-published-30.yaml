# Figure 2 and Table 2 of Chang and Lee, on the 30 inputs that their own screen kept.
methods: [chang-lee]
simulator: {builtin: example-2}
chang_lee:
  keep_inputs: [
    x3, x17, x23, x29, x34, x43, x52, x62, x64, x73, x87, x92, x100, x103, x105, x110, x125,
    x130, x137, x141, x146, x155, x162, x163, x165, x172, x180, x181, x186, x199
  ]
