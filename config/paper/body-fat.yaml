# Cheng's slides use the maximum-likelihood variance.
methods: [cp-bootstrap, gp]
table: {path: bodyfat.csv, responses: [BodyFat]}
cp_bootstrap: {variance: mle}
