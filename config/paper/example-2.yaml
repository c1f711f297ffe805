# Figure 2 and Table 2 of Chang and Lee.
methods: [chang-lee]
simulator: {builtin: example-2}
