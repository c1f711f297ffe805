# Section 5 of Chang and Lee, who take every column as an input, the codes included.
methods: [chang-lee, gp, cp-bootstrap]
table: {path: communities.data, responses: [128]}
cp_bootstrap: {inputs_from: chang-lee}
