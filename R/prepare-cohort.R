# Moves each cohort to one common scale. The step holds the name of the cohorts' `column`, their
# `levels`, and a `stretch` and a `shift` for each cohort and feature. Samples of no known cohort
# are left as they are, and so are gaps.
cohort_step <- function() {
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) if (!is.null(study[["cohort"]])) learn_cohorts(study, rows),
    apply = function(step, values, covariates) {
      values <- take_columns(values, step$features)
      site <- match(as_text(covariates[[step$column]]), step$levels)
      known <- which(!is.na(site))
      values[known, ] <- values[known, , drop = FALSE] * step$stretch[site[known], , drop = FALSE] +
        step$shift[site[known], , drop = FALSE]
      values
    },
    subset = function(step, features) {
      columns <- match(features, step$features)
      step$stretch <- step$stretch[, columns, drop = FALSE]
      step$shift <- step$shift[, columns, drop = FALSE]
      step
    },
    describe = function(step) {
      sprintf(
        "Each of the %d cohorts was moved to a common centre and scale, allowing for its classes.",
        length(step$levels)
      )
    },
    write_out = function(step) write_out_moves(step, step$levels, "Skip this for any other site."),
    private = function(step) note_names("This `cohort` singles out a patient or two", step$rare)
  )
}

# The sample column that tells a new sample's cohort, or NULL. New samples may lack it.
cohort_column <- function(steps) {
  steps[["cohort"]]$column
}

# A cohort that has none of `rows` is a new site. Its labels are not read, so it is moved as if it
# had the others' mix of classes.
learn_cohorts <- function(study, rows) {
  values <- study$values
  cohort <- study$cohort
  moves <- learn_known_cohorts(values[rows, , drop = FALSE], study$y[rows], cohort[rows])
  step <- c(moves[c("stretch", "shift")], list(
    features = colnames(values), column = study$cohort_name, levels = levels(cohort),
    rare = rare_covariates(sample_frame(study)[study$cohort_name], study$subject, rows)
  ))
  new_sites <- setdiff(seq_len(nlevels(cohort)), as.integer(cohort)[rows])
  if (length(new_sites) > 0L) {
    moved <- apply_steps(list(cohort = step), values, sample_frame(study), rows)
    usual <- group_moments(moved, rep(1L, length(rows)), 1L)
  }
  for (site in new_sites) {
    own <- which(as.integer(cohort) == site)
    own <- group_moments(values[own, , drop = FALSE], rep(1L, length(own)), 1L)
    stretch <- shrunk_stretch(log(usual$squares / usual$df * own$df / own$squares) / 2, own$df)
    gap <- shrunk_gap(usual$mean - own$mean, own$n * usual$df / usual$squares)
    step$stretch[site, moves$movable] <- stretch[moves$movable]
    step$shift[site, moves$movable] <- (gap + (1 - stretch) * own$mean)[moves$movable]
  }
  step
}

learn_known_cohorts <- function(values, y, cohort) {
  n_cohorts <- nlevels(cohort)
  site <- rep(seq_len(n_cohorts), nlevels(y))
  cell <- as.integer(cohort) + n_cohorts * (as.integer(y) - 1L)
  cells <- group_moments(values, cell, length(site))
  by_site <- lapply(cells[c("n", "df", "squares")], rowsum, site)
  centre <- rowsum(cells$n * cells$mean, site) / pmax(by_site$n, 1)
  per_site <- function(by_feature) rep(by_feature, each = n_cohorts)

  log_sd <- log(by_site$squares / by_site$df) / 2
  weight <- by_site$df * is.finite(log_sd)
  usual <- colSums(weight * replace(log_sd, weight == 0, 0)) / colSums(weight)
  stretch <- shrunk_stretch(per_site(usual) - log_sd, by_site$df)

  # A cohort's centre also reflects its classes, whose effects are learnt within cohorts.
  sizes <- tabulate(cell, length(site))
  classes <- diag(nlevels(y))[rep(seq_len(nlevels(y)), each = n_cohorts), , drop = FALSE]
  shares <- rowsum(sizes * classes, site) / pmax(tabulate(cohort, n_cohorts), 1)
  within <- (cells$mean - centre[site, , drop = FALSE]) * stretch[site, , drop = FALSE]
  within[cells$n == 0] <- 0
  effects <- qr.coef(qr(sqrt(sizes) * (classes - shares[site, ])), sqrt(sizes) * within)
  level <- centre - shares %*% replace(effects, is.na(effects), 0)
  gap <- per_site(colSums(by_site$n * level) / pmax(colSums(by_site$n), 1)) - level
  shift <- shrunk_gap(gap, by_site$n / per_site(exp(2 * usual))) + (1 - stretch) * centre

  movable <- !on_shared_floor(values, cohort)
  stretch[, !movable] <- 1
  shift[, !movable] <- 0
  list(stretch = unname(stretch), shift = unname(shift), movable = movable)
}

# Groups-by-features matrices, of the measured values.
group_moments <- function(values, group, n_groups) {
  totals <- function(terms) {
    sums <- matrix(0, n_groups, ncol(values))
    sums[sort(unique(group)), ] <- rowsum(terms, group, na.rm = TRUE)
    sums
  }
  n <- totals(1 - is.na(values))
  mean <- totals(values) / pmax(n, 1)
  squares <- totals((values - mean[group, , drop = FALSE])^2)
  # A constant's squares are rounding error.
  list(n = n, df = pmax(n - 1, 0), mean = mean, squares = squares * (squares > 1e-20 * n * mean^2))
}

# A row a cohort. A small cohort's scale is judged mostly from all of its features together.
shrunk_stretch <- function(log_ratio, df) {
  known <- is.finite(log_ratio)
  typical <- apply(replace(log_ratio, !known, NA), 1L, stats::median, na.rm = TRUE)
  typical <- replace(typical, is.na(typical), 0)
  own <- replace(log_ratio - typical, !known, 0)
  exp(ifelse(df > 0, typical + own * df / (df + cohort_scale_weight), 0))
}

# A row a cohort. A gap stands as far as the cohort's gaps, or this one, exceed sampling error.
shrunk_gap <- function(gap, precision) {
  chi_square <- gap^2 * precision
  chi_square[precision %in% 0 | is.na(chi_square)] <- 0
  typical <- rowSums(pmin(chi_square, 1e6)) / pmax(rowSums(chi_square > 0), 1)
  gap * (chi_square > 0) * pmax(1 - 4 / chi_square, 1 - 1 / typical, 0)
}

# Where every cohort rests on one lowest value, such as zero, that value means the same in all.
# Moving it would tell the cohorts apart.
on_shared_floor <- function(values, cohort) {
  lowest <- by_column(column_limits(values)$low, values)
  at_floor <- rowsum(+(values == lowest), cohort, na.rm = TRUE)
  colSums(at_floor < 2L) == 0L
}
