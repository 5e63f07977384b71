# The percentage of ordinary held-out samples that predict() withholds, and of faulty ones, on three
# splits of accuracy.R. "Alone" is each sample by itself; "together" is the whole test set.
# What passes at times 1,000 is mostly fits whose normalisation removes the unit. Five references
# cannot show another log base in a single sample.

source("bench/common.R")
source("bench/accuracy-data.R")
need_class_sets()
n_splits <- 3

first_marker <- function(x, change) replace(x, col(x) == 1, change(x[, 1]))
faults <- list(
  "None" = function(x, scale) x,
  "Log base e to 2" = function(x, scale) if (scale == "log") x / log(2),
  "Log base 2 to 10" = function(x, scale) if (scale == "log") x * log10(2),
  "One marker unlogged" = function(x, scale) if (scale == "log") first_marker(x, function(v) 2^v),
  "Logged, after training on raw values" = function(x, scale) if (scale == "raw") log2(x + 1),
  "Times 1,000" = function(x, scale) 1000 * x,
  "Divided by 1,000" = function(x, scale) x / 1000,
  "One value of -999" = function(x, scale) first_marker(x, function(v) -999),
  "All zeros" = function(x, scale) 0 * x
)

scale_of <- function(x) {
  ends <- range(x, na.rm = TRUE)
  if (ends[[2]] < 30 && ends[[1]] > 0 && stats::median(x, na.rm = TRUE) > 4) {
    return("log")
  }
  if (ends[[1]] >= 0 && ends[[2]] > 50) "raw" else "other"
}

share_withheld <- function(fit, x) {
  mean(is.na(quietly(stats::predict(fit, x))))
}

# Four samples are too few to be judged as a cohort.
share_alone <- function(fit, x) {
  rows <- utils::head(sample(nrow(x)), 40)
  fours <- split(rows, (seq_along(rows) - 1) %/% 4)
  shares <- vapply(fours, function(four) share_withheld(fit, x[four, , drop = FALSE]), 0)
  stats::weighted.mean(shares, lengths(fours))
}

measure_split <- function(name, set, seed) {
  data <- split_set(set, seed)
  fit <- quietly(regulanet(data$x, data$y, folds = 0, subject = FALSE))
  new <- data$new_x[, required_features(fit), drop = FALSE]
  one_class <- share_withheld(fit, new[data$new_y == data$new_y[[1]], , drop = FALSE])
  rows <- lapply(names(faults), function(fault) {
    x <- faults[[fault]](new, scale_of(data$x))
    if (!is.null(x)) {
      data.frame(set = name, fault, alone = share_alone(fit, x), together = share_withheld(fit, x))
    }
  })
  rbind(
    do.call(rbind, rows),
    data.frame(set = name, fault = "None, one class", alone = NA, together = one_class)
  )
}

set_rows <- function(name) {
  splits <- rows_for(measure_split, name, list(read_set(name)), seq_len(n_splits))
  means <- stats::aggregate(100 * splits[c("alone", "together")], splits["fault"], mean)
  data.frame(set = name, study = study_of(name), group = group_of(name), means)
}

save_table(rows_for(set_rows, names(class_sets)), "withheld")
print_summary("withheld")
