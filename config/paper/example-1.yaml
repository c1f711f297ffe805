# Chang and Lee's example 1, from the first design on.
methods: [chang-lee]
simulator: {builtin: example-1}
