#!/usr/bin/env bash
# conda-forge has no tgp. CRAN_URL names another mirror, or a file:// folder on an offline cluster.
set -euo pipefail
Rscript - <<'R'
cran <- Sys.getenv("CRAN_URL", "https://cloud.r-project.org")
install.packages("tgp", lib = .Library, repos = cran)
if (!requireNamespace("tgp", lib.loc = .Library, quietly = TRUE)) {
  stop("tgp could not be installed from ", cran, ". Set CRAN_URL to a mirror that has it.")
}
R
