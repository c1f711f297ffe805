methods: [gp]
simulator: {builtin: example-1, budget: 120}
