# The ten-fold error variance of BART, as Chang and Lee (2015) score a choice of inputs.
# Usage: Rscript bart_error.R TABLE.csv, with the response in the last column.
table <- as.matrix(read.csv(commandArgs(trailingOnly = TRUE)[1]))
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
set.seed(1)
folds <- sample(rep_len(1:10, length(y)))
variances <- sapply(1:10, function(fold) {
  held <- folds == fold
  fit <- dbarts::bart(x[!held, ], y[!held], x[held, ], verbose = FALSE, keeptrainfits = FALSE)
  var(y[held] - fit$yhat.test.mean)
})
cat(mean(variances), "\n")
