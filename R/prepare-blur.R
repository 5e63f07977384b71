# On another platform every feature's rank is off by some amount, which no training sample shows. A
# classifier that is to cross platforms therefore trains on ranks with such noise added. It then
# prefers markers whose ranks move far, and does not rely on their fine structure. The noise has no
# mean in any class, is the same in every call, and never touches a sample that is to be predicted.
blur_ranks <- function(values, study, rows) {
  if (!identical(study$normalisation$method, "ranks")) {
    return(values)
  }
  n <- length(rows)
  noise <- with_seed(271828L, matrix(stats::rnorm(n * ncol(values)), n))
  noise <- qr.resid(qr(class_indicators(study$y[rows])), noise)
  scale <- platform_rank_noise / sqrt(colMeans(noise^2))
  values[rows, ] <- values[rows, ] + noise * rep(replace(scale, !is.finite(scale), 0), each = n)
  values
}
