# Synthetic: the shape of Cheng's unpublished data.
methods: [cp-bootstrap, gp]
table: {path: synthetic-fire-rescue.csv, responses: [y]}
cp_bootstrap: {variance: mle}
