# Figure 3 of Chang and Lee, on the 30 inputs that their own screen kept.
methods: [chang-lee]
table: {path: communities.data, responses: [128]}
chang_lee:
  keep_inputs: [
    1, 8, 9, 11, 17, 21, 23, 30, 33, 38, 39, 43, 45, 46, 48, 49, 50, 51, 54, 55, 74, 76, 77, 79,
    82, 84, 86, 91, 94, 95
  ]
