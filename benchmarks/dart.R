# DART with the VC-measure (Ye and Li, 2025, arXiv:2509.07121).
# Usage: Rscript dart.R TABLE.csv SEED, with the response in the last column.
# Prints the CPU seconds, then the selected columns' names.
arguments <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.csv(arguments[1]))
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
set.seed(as.integer(arguments[2]))
invisible(loadNamespace("BART"))

time <- system.time(invisible(capture.output({
  counts <- replicate(10, colMeans(
    BART::wbart(x, y, sparse = TRUE, ntree = 20, nskip = 5000, ndpost = 5000)$varcount
  ))
  ranks <- apply(-counts, 2, rank)
  measures <- cbind(
    rowMeans(counts), apply(counts, 1, quantile, 0.25),
    rowMeans(ranks), apply(ranks, 1, quantile, 0.75)
  )
  clusters <- cutree(hclust(dist(scale(log1p(measures))), method = "average"), k = 2)
})))
busier <- which.max(tapply(rowMeans(counts), clusters, mean))
cat(time[["user.self"]] + time[["sys.self"]], colnames(x)[clusters == busier], "\n")
