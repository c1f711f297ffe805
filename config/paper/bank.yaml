# The 17 factors are a reconstruction of Cheng's, and not confirmed.
methods: [cp-bootstrap, gp]
table: {path: bank_deom_reconstructed.csv, responses: [DEOM]}
cp_bootstrap: {variance: mle}
