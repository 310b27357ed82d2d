# Usage: peers.R aracne|glmnet INPUT GENES OUTPUT [TARGETS LOWEST POINTS]
# The files are raw doubles, gene by gene. Prints the seconds that the peer itself took.
arguments <- commandArgs(trailingOnly = TRUE)
values <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), ncol = as.integer(arguments[3]))

if (arguments[1] == "aracne") {
  invisible(loadNamespace("parmigene"))
  taken <- system.time(result <- parmigene::aracne.a(values, eps = 1e-300))[["elapsed"]]
} else {
  invisible(loadNamespace("glmnet"))
  penalties <- as.numeric(arguments[6])^seq(0, 1, length.out = as.integer(arguments[7]))
  fit_target <- function(target) {
    glmnet::glmnet(2 * values[, -target], values[, target], "binomial",
                   lambda = penalties, intercept = FALSE, standardize = FALSE)
  }
  fit <- fit_target(1)
  taken <- system.time(for (target in seq_len(as.integer(arguments[5]))) fit_target(target))[["elapsed"]]
  result <- fit$beta[, ncol(fit$beta)]
}
writeBin(as.vector(result), arguments[4])
cat(taken)
