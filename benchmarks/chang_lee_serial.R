# The R calls of the chang-lee method on the paper's first example, one after another.
# Usage: Rscript chang_lee_serial.R name=value ...   (options of the method; see workflow.py)
pairs <- strsplit(commandArgs(trailingOnly = TRUE), "=")
o <- setNames(lapply(pairs, \(p) type.convert(p[2], as.is = TRUE)), sapply(pairs, `[`, 1))
bart <- getExportedValue(o$bart_package, "bart")
setwd(tempdir())
set.seed(o$seed)

simulate <- function(x) {
  2 * x[, 1]^3 - 3 * sin(5 * pi * x[, 6]) - 2 * (1 - x[, 9]) * (1 - x[, 10]) +
    4 * (x[, 43] - 0.5)^2 - x[, 88] + x[, 89]
}
hypercube <- function(n) replicate(100, (sample(n) - runif(n)) / n)
fit <- function(x, y, ...) {
  bart(x, y, ..., sigest = sd(y), nskip = o$bart_burn, ndpost = o$bart_draws, verbose = FALSE)
}
indices <- function(x, y) {
  s <- tgp::sens(x, y, nn.lhs = o$nn_lhs, rect = cbind(rep(0, ncol(x)), 1), verb = 0,
                 BTE = c(o$sens_burn, o$sens_burn + o$sens_draws * o$sens_thin, o$sens_thin))$sens
  rbind(main = colMeans(s$S), total = colMeans(s$T))
}
stopping_rules <- function(x, y) {
  runs <- replicate(o$sens_replicates, indices(x[, kept], y))
  ranks <- apply(runs["total", , ], 2, rank)
  steady <- apply(ranks, 1, \(r) {
    r <- sort(r)
    any(max(r) - r[c(1, 3, 4)] < c(5, 4, 3)) && median(r) > length(kept) / 2
  })
  drops <- rowMeans(runs["main", , ]) - sapply(seq_along(kept), \(j) {
    substituted <- x[, kept]
    substituted[, j] <- sample(substituted[, j])
    indices(substituted, y)["main", j]
  })
  cat(nrow(x), "runs. Rule 1:", sort(kept[steady]), " Rule 2:", sort(kept[drops > 0.008]), "\n")
}

x <- hypercube(o$design_runs)
y <- simulate(x)
counts <- rowSums(replicate(o$bart_runs, {
  splits <- colSums(fit(x, y, ntree = o$bart_trees)$varcount)
  splits * (rank(-splits, ties.method = "first") <= o$top_per_run)
}))
kept <- order(-counts)[seq_len(o$keep)]
kept <- c(kept, setdiff(order(-abs(cor(x, y))), kept)[seq_len(o$keep_linear)])
stopping_rules(x, y)

for (round in seq_len(o$alm_rounds)) {
  candidates <- hypercube(o$alm_candidates)
  draws <- fit(x[, kept], y, x.test = candidates[, kept], ntree = o$alm_trees)$yhat.test
  width <- apply(draws, 2, \(d) diff(quantile(d, c(0.025, 0.975), names = FALSE)))
  x <- rbind(x, candidates[which.max(width), ])
  y <- simulate(x)
}
stopping_rules(x, y)
