# Exhaustive search by leaps on parametric resamples. Prints the CPU seconds of the searches.
# Arguments: a CSV file, its response, the number of resamples.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
y <- rows[[arguments[2]]]
design <- cbind(intercept = 1, as.matrix(rows[names(rows) != arguments[2]]))
full <- lm(y ~ design - 1)
set.seed(1)
resamples <- as.matrix(simulate(full, as.integer(arguments[3])))
invisible(loadNamespace("leaps"))

spent <- system.time(
  for (resample in seq_len(ncol(resamples))) {
    leaps::regsubsets(design, resamples[, resample], intercept = FALSE, nvmax = ncol(design))
  }
)
cat(spent[["user.self"]] + spent[["sys.self"]])
