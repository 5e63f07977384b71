# A size factor evens out a count's mean, but a shallow library still has more zeros and more noise.
# Where the classes differ in depth, low counts would tell them apart by that alone. This step
# leaves such features out, unless their scaled means differ too, which depth cannot cause.
depth_step <- function() {
  list(
    learn = function(study, rows, keep) {
      if (!has_counts_by_class(study)) {
        return(NULL)
      }
      level <- sample_levels(study$learnt$normalise, study$given)
      features <- colnames(study$values)
      shallow <- setdiff(features[find_depth_bound(study, study$given, level, rows)], keep)
      if (length(shallow) > 0L) list(features = setdiff(features, shallow))
    },
    apply = function(step, values, covariates) take_columns(values, step$features),
    subset = function(step, features) list(features = features),
    describe = function(step) {
      "As depth differed between the classes, low counts were used only if their means differed."
    }
  )
}

has_counts_by_class <- function(study) {
  step <- study$normalisation
  identical(step$method, "counts") && step$prior == 1 && !is.null(study$y) &&
    !is_sparse(study$values)
}

# The columns of `study$values` to leave out. `given` begins with their counts.
find_depth_bound <- function(study, given, level, rows) {
  rows <- rows[!is.na(level[rows])]
  y <- droplevels(study$y[rows])
  n_units <- count_units(study$y, study$subject, rows)
  if (ncol(study$values) <= fewest_deep_features || !depth_follows_class(level[rows], y, n_units)) {
    return(integer())
  }
  factors <- 2^-level[rows]
  columns <- seq_len(ncol(study$values))
  scaled <- amounts_of(given[rows, columns, drop = FALSE], study$normalisation) * factors
  means <- colMeans(scaled, na.rm = TRUE)
  if (anyNA(scaled)) scaled <- prepare_columns(scaled, colnames(scaled), means)
  basis <- qr.Q(qr(cbind(1, class_indicators(y))))[, seq_len(nlevels(y))[-1L], drop = FALSE]
  fit <- .Call(ffi_project_columns, scaled, seq_along(rows), columns, basis)
  # Counting adds its mean, times the sample's factor, to the variance of a scaled count.
  share <- means * diff(range(tapply(factors, y, mean))) / (fit$squares / (length(rows) - 1L))
  share[differs_by_class(fit, rep(TRUE, ncol(basis)), n_units, fdr = 0.01)] <- 0
  limit <- max(most_depth_share, sort(share, na.last = TRUE)[fewest_deep_features], na.rm = TRUE)
  unname(which(share > limit))
}

# By the F test, which need not be sure: little is lost if it is wrong.
depth_follows_class <- function(level, y, n_units) {
  df <- c(nlevels(y) - 1L, n_units - nlevels(y))
  within <- sum((level - stats::ave(level, y))^2)
  between <- sum((level - mean(level))^2) - within
  all(df > 0L) && between > 0 &&
    between / df[[1L]] > stats::qf(0.9, df[[1L]], df[[2L]]) * within / df[[2L]]
}

note_depth_bound <- function(study) {
  if (has_counts_by_class(study)) {
    bound <- find_depth_bound(study, study$values, study$depth, seq_along(study$y))
    what <- "Not used, as depth differs between the classes and shows in such low counts"
    note_names(what, colnames(study$values)[bound])
  }
}
