# Chang and Lee's example 2, from the first design on.
methods: [chang-lee]
simulator: {builtin: example-2}
