# A sample's overall level may be its loading, or its biology.

normalise_choices <- c("auto", "counts", "median", "ranks", "none")

# The published methods keep their papers' numbers.
normalise_for <- function(normalise, published) {
  normalise <- check_choice(normalise, normalise_choices, name = "normalise")
  if (published && normalise == "auto") "none" else normalise
}

# Whether a level could be loading: a narrow table is a targeted panel, unless it may be of counts.
may_have_loading <- function(scale, values) {
  scale$may_be_counts && ncol(values) >= fewest_level_features || is_wide(values)
}

is_wide <- function(values) {
  ncol(values) >= fewest_wide_features
}

# Whether the levels of `logs`, from some_logs() of the `values`, are loading. Amounts of a whole
# proteome always have one.
has_loading <- function(scale, values, logs, y) {
  is_linear_scale(scale) && ncol(values) >= fewest_raw_features ||
    may_have_loading(scale, values) && shows_loading(logs, y, is_wide(values))
}

# Loading moves the features alike within classes, or makes much of a wide table's variance.
# Subtracting a level parts the values on a floor, so there only an even one counts, and none where
# the floor is zero: such logs were scaled already.
shows_loading <- function(logs, y, of_wide_table) {
  on_floor <- floor_shares(logs)
  has_floor <- mean(on_floor) >= 0.1
  if (has_floor && mean(logs == 0, na.rm = TRUE) >= 0.1) {
    return(FALSE)
  }
  logs <- level_features(logs, on_floor)
  if (ncol(logs) < max(fewest_level_features, length(on_floor) / 5) || nrow(logs) < 4L) {
    return(FALSE)
  }
  rows <- spread_over(seq_len(nrow(logs)), 2L * fewest_wide_features)
  logs <- logs[rows, spread_over(seq_len(ncol(logs)), fewest_wide_features)]
  classes <- if (is.null(y)) rep(1L, nrow(logs)) else first_seen_codes(y[rows])
  centred <- logs - means_by_class(logs, classes)[classes, , drop = FALSE]
  level <- overall_levels(centred)
  ratio <- summarise_columns(centred - level, NULL)$sd / summarise_columns(centred, NULL)$sd
  gain <- 1 - stats::median(ratio, na.rm = TRUE)^2 - 2 / ncol(logs)
  is_large <- all(of_wide_table, !has_floor, gain > least_level_gain)
  isTRUE(is_large || gain > 0 && slope_spread(centred, level) < most_slope_spread)
}

# The features that can follow a level: those that vary, and seldom rest on a floor.
level_features <- function(logs, on_floor = floor_shares(logs)) {
  logs[, on_floor < 0.1 & summarise_columns(logs, NULL)$sd > 0, drop = FALSE]
}

overall_levels <- function(logs) {
  steady <- steadiest_references(logs, seq_len(ncol(logs)))
  .Call(ffi_row_levels, logs[, steady$references, drop = FALSE], steady$profile)
}

# Features that differ between classes, or move with a module, stray from the level. So it is
# found again from the half that strays least, and the references are those that then follow it.
steadiest_references <- function(logs, features, n_references = NULL) {
  profile <- unname(colMeans(logs, na.rm = TRUE))
  steady <- seq_along(features)
  n_steady <- min(max(ceiling(length(features) / 2), 100L), length(features))
  sizes <- pmin(c(n_steady, n_references), n_steady)
  for (size in sizes[sizes < length(features)]) {
    level <- .Call(ffi_row_levels, logs[, steady, drop = FALSE], profile[steady])
    steady <- sort(order(summarise_columns(logs - level, NULL)$sd)[seq_len(size)])
  }
  list(references = features[steady], profile = profile[steady])
}

# The standard deviation of the features' slopes on the level, beyond what their errors explain.
slope_spread <- function(centred, level) {
  level <- (level - mean(level, na.rm = TRUE)) * (centred * 0 + 1)
  squares <- colSums(level^2, na.rm = TRUE)
  slopes <- colSums(centred * level, na.rm = TRUE) / squares
  residual <- colSums(centred^2, na.rm = TRUE) - slopes^2 * squares
  errors <- residual / squares / pmax(colSums(!is.na(level)) - 2, 1)
  sqrt(max(stats::var(slopes, na.rm = TRUE) - mean(errors, na.rm = TRUE), 0))
}

# Asks where the classes differ in a level that may be loading, and the result would stand or fall
# with it. Otherwise gives a caution if such a level stays in the values.
doubt_level <- function(study) {
  if (study$normalise != "auto" || study$scale$name == "counts") {
    return(NULL)
  }
  study$values <- study_inputs(study)
  logs <- some_logs(study$values, logging_of(study$scale, study$values))
  level <- class_level(level_features(logs), study)
  if (is.null(level)) {
    return(NULL)
  }
  is_removed <- has_loading(study$scale, study$values, logs, study$y)
  is_doubtful <- is_removed | level$is_shared & may_have_loading(study$scale, study$values)
  if (is_doubtful && rests_on_level(study, level$level, is_removed)) {
    ask(c(
      "The samples' overall level goes with the outcome, and the result depends on what that is.",
      i = "If it is loading, depth or brightness, set {.code normalise = \"median\"}, or
           {.code \"counts\"} for counts.",
      i = "If the features truly rise together, set {.code normalise = \"none\"}."
    ))
  }
  if (level$is_shared && !is_removed) level_note
}

# NULL unless the classes differ in `level`; `is_shared` says that nearly all features do so.
class_level <- function(logs, study) {
  if (ncol(logs) < fewest_level_features) {
    return(NULL)
  }
  level <- overall_levels(logs)
  if (class_p_value(level, study$y, count_units(study$y, study$subject)) < evidence_level) {
    sums <- rowsum(centre_columns(logs, colMeans(logs, na.rm = TRUE)), study$y, na.rm = TRUE)
    list(level = level, is_shared = (1 + max(abs(rowMeans(sign(sums))))) / 2 >= least_shared_shift)
  }
}

# Every finding of a screen does, unless a wide table shows that the level is loading. A panel does
# if its six best features lose much accuracy without the level, beyond what luck gives them.
rests_on_level <- function(study, level, is_removed) {
  if (study$use == "screen" && !(is_removed && is_wide(study$values))) {
    return(TRUE)
  }
  logs <- reference_logs(study$values, logging_of(study$scale, study$values))
  luck <- (2 * log(ncol(logs)) + nlevels(study$y) - 2) / nrow(logs)
  accuracy <- function(logs) {
    shares <- utils::head(sort(class_shares(logs, study$y), decreasing = TRUE), 6L)
    stats::pnorm(sqrt(sum(pmax(shares / (1 - pmin(shares, 0.99)) - luck, 0))))
  }
  accuracy(logs) - accuracy(logs - level) > most_level_worth
}

level_note <- paste(
  "Nearly all features shift one way with the outcome. If that is loading, it may explain the",
  "result: `normalise = \"median\"` removes it."
)
