# Figure 1 and Table 1 of Chang and Lee.
methods: [chang-lee]
simulator: {builtin: example-1}
