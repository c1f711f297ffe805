methods: [gp]
simulator: {builtin: example-2, budget: 200}
