# The measures of R/outcome-use-constants.R: what the checks of new samples catch and spare, and how
# well a panel is aligned.

fits_of <- function(n, times, sets = studies, ...) {
  lapply(rep(sets, times), function(set) with_fit(split_set(set, n), ...))
}

# The studies, and other forms in which such values come.
lazily("forms", {
  logged <- function(set) within(set, x <- log2(x + 1))
  unlogged <- function(set) within(set, x <- 2^x)
  narrow <- function(set) within(set, x <- x[, some(seq_len(ncol(x)), 9)])
  on_floor <- lapply(c(count_sets, list(blood_cells)), logged)
  amounts <- lapply(studies[c("alzheimer_csf_dia", "vasculitis_olink", "alon_colon")], unlogged)
  c(studies, list(blood_cells), on_floor, amounts, lapply(c(on_floor, amounts), narrow))
})
lazily("usual_fits", fits_of(60, 5, forms))
lazily("small_fits", fits_of(12, 3, forms))
lazily("wide_fits", fits_of(60, 3, size = 16))
lazily("whole_fits", lapply(rep(studies, 2), function(set) {
  set$x <- set$x[, utils::head(order(-apply(set$x, 2, stats::sd)), 50)]
  with_fit(split_set(set), size = "all", candidates = colnames(set$x))
}))
lazily("lab_pairs", across_labs(families))

# Six markers, of which four rise by 1.5 sd in the second class. `shape` gives them their scale.
simulated_fits <- function(shape) {
  draw <- function(n) {
    y <- gl(2, n)
    x <- matrix(stats::rnorm(12 * n), 2 * n) + 1.5 * outer(y == 2, 1:6 <= 4)
    list(x = `colnames<-`(shape(x), paste0("m", 1:6)), y = y)
  }
  lapply(1:12, function(run) with_fit(list(train = draw(30), test = draw(150)), size = 6))
}
lazily("clear_fits", simulated_fits(function(x) x + c(5, 6, 7, 8, 20, 22)[col(x)]))
lazily("skewed_fits", simulated_fits(function(x) exp(0.7 * x) / 2))

read_new <- function(fit, x) {
  inner$read_samples(fit$networks, list(values = x + 0), unmeasured = FALSE)
}

# Some of the constants act when the training samples are summarised.
relearnt <- function(fit) inner$add_training_summary(fit$networks, fit$study, fit$networks$positive)

# One sample ----

faults_of <- function(x, fit) {
  is_linear <- inner$is_linear_scale(fit$study$scale)
  first <- col(x) == 1
  is_reference <- col(x) > length(fit$panel)
  offsets <- stats::rnorm(ncol(x), 0, 2)[col(x)] * is_reference
  Filter(length, list(
    "another log base" = if (!is_linear) rbind(x / log(2), x * log10(2)),
    "logged" = if (is_linear) log2(pmax(x, 0) + 1),
    "another unit" = rbind(x * 10, x / 10, x * 1000, x / 1000),
    "one marker in another unit" = ifelse(first, if (is_linear) 1000 * x else x + log2(1000), x),
    "columns mixed up" = x[, c(seq_len(ncol(x))[-1], 1), drop = FALSE],
    "references shifted" = if (any(is_reference)) if (is_linear) x * 2^offsets else x + offsets,
    "all zeros" = 0 * x
  ))
}

# A fault counts where it turns the call.
with_faults <- function(run) {
  x <- run$test$x
  faults <- faults_of(utils::head(x, 20), run$fit)
  all <- `dimnames<-`(do.call(rbind, c(list(x), faults)), list(NULL, colnames(x)))
  read <- read_new(run$fit, all)
  called <- max.col(-read$energies, "first")
  sizes <- vapply(faults, nrow, 1)
  origin <- unlist(lapply(sizes, rep_len, x = seq_len(min(nrow(x), 20))))
  kind <- rep(paste("turned calls withheld, %:", names(faults)), sizes)
  kind[called[-seq_len(nrow(x))] == called[origin]] <- NA
  list(fit = run$fit, read = read, kind = c(rep("sound samples withheld, %", nrow(x)), kind))
}

as_sound <- function(run, where) {
  kind <- rep(paste("sound samples withheld, %:", where), nrow(run$test$x))
  list(fit = run$fit, read = read_new(run$fit, run$test$x), kind = kind)
}

# One laboratory measured all three cohorts of cerebrospinal fluid.
lazily("single_samples", c(
  lapply(usual_fits, with_faults), lapply(small_fits, as_sound, "small studies"),
  lapply(skewed_fits, as_sound, "simulated, small and skewed"),
  lapply(
    across_labs(families["alzheimer_csf_dia"], normalise = "median"), as_sound, "other clinics"
  )
))

withheld_alone <- function() {
  each(single_samples, function(run) {
    is_withheld <- !is.na(inner$sample_reasons(relearnt(run$fit), run$read))
    100 * c(tapply(is_withheld, run$kind, mean))
  })
}

vary(
  withheld_alone,
  most_marker_z = c(4.5, 10), most_typical_z = c(2, 5), most_reference_z = c(2, Inf),
  least_reference_sd = c(0, 0.5), most_stretch = c(0, Inf), small_study_size = c(0, 18),
  most_distance_a_marker = c(7, Inf), skewed_cv = c(0, Inf), skewed_cv_among_signed = c(0.5, Inf),
  linear_reach = c(1, 1000), log_reach = c(2, 1000), largest_log_count = c(0, Inf),
  flat_chance = c(0, 1)
)

# A cohort ----

as_cohort <- function(fit, x, kind) {
  if (nrow(x) >= 5) list(list(networks = fit$networks, read = read_new(fit, x), kind = kind))
}

class_sds <- function(test) {
  spread <- function(marker) mean(tapply(marker, test$y, stats::mad, na.rm = TRUE), na.rm = TRUE)
  apply(test$x, 2, spread)
}

cohorts_at_home <- function(run, kind) {
  x <- run$test$x
  y <- run$test$y
  shift <- sample(c(-1, 1), ncol(x), TRUE) * class_sds(run$test) *
    (seq_len(ncol(x)) <= length(run$fit$panel))
  shifted <- t(t(x) + replace(shift, is.na(shift), 0))
  # Those of one class whose calls are surest stand for a sicker cohort.
  own <- which(y == y[[1]])
  surest <- own[order(-forced(run$fit, x[own, , drop = FALSE], "prob")[, y[[1]]])]
  c(
    as_cohort(run$fit, x, paste0("sound cohorts withheld, %", kind)),
    as_cohort(run$fit, x[own, , drop = FALSE], "sound cohorts withheld, %: one class"),
    as_cohort(
      run$fit, x[utils::head(surest, length(own) / 2), , drop = FALSE],
      "sound cohorts withheld, %: severe cases"
    ),
    as_cohort(run$fit, shifted, paste0("cohorts shifted by 1 sd withheld, %", kind))
  )
}

# Another lab's cohort should be withheld if its calls are 5 points worse than once aligned.
cohort_elsewhere <- function(pair, kind) {
  loss <- accuracy(align_panel(pair$fit, pair$test$x), pair$test) - accuracy(pair$fit, pair$test)
  harm <- if (loss > 5) "harmed" else "unharmed"
  as_cohort(pair$fit, pair$test$x, paste0(harm, " cohorts of other labs withheld, %", kind))
}

replicate_cohorts <- function() {
  mice <- tables$mice_protein_replicates
  # Two classes, since a mix of all eight can have any mean.
  split <- split_set(within(studies$mice, y <- factor(grepl("-CS-", y))), 36)
  fit <- fit_to(split$train)
  lapply(split$test$subject, function(mouse) {
    x <- mice$x[mice$subject == mouse, required_features(fit), drop = FALSE]
    as_cohort(fit, x, "sound cohorts withheld, %: one mouse's replicates")
  })
}

sicker_cohort <- function(run) {
  x <- utils::tail(run$test$x, 40)
  x <- x + 2.5 * (colnames(x) %in% paste0("m", 1:4))[col(x)]
  as_cohort(run$fit, x, "sound cohorts withheld, %: simulated, far sicker")
}

lazily("whole_cohorts", do.call(c, unname(c(
  lapply(usual_fits, cohorts_at_home, ""), lapply(wide_fits, cohorts_at_home, ": 16 markers"),
  lapply(whole_fits, cohorts_at_home, ": 50 markers"), lapply(clear_fits, sicker_cohort),
  lapply(lab_pairs, cohort_elsewhere, ""), replicate_cohorts(),
  lapply(across_labs(families[1:3], normalise = "ranks"), cohort_elsewhere, ": ranks")
))))

withheld_together <- function() {
  each(whole_cohorts, function(run) {
    reasons <- inner$withholding_reasons(run$networks, run$read)
    named(run$kind, 100 * all(!is.na(reasons)))
  })
}

vary(
  withheld_together,
  harmless_shift = c(0, 0.1), one_sided_share = c(0, 1),
  replicate_spread = c(0, 1), most_judged_gaps = c(0, 0.99), most_judged_markers = c(8, Inf),
  shift_ridge = c(0, 0.5), severity_ridge = c(1e-6, 10)
)
vary(
  function() c(withheld_alone(), withheld_together()),
  harmless_flattening = c(1, Inf), false_alarm_level = c(1e-8, 0.01)
)

# Alignment ----

# Rows of which 15% are of the first class.
skewed_rows <- function(y) {
  is_rare <- y == levels(y)[[1]]
  c(which(!is_rare), some(which(is_rare), ceiling(sum(!is_rare) * 15 / 85)))
}

# The fit learns from some `rows` of a site, and is scored on all of them.
as_site <- function(run, kind, rows, labelled = FALSE) {
  c(
    run, list(kind = kind, x = run$test$x[rows, , drop = FALSE], y = if (labelled) run$test$y[rows])
  )
}

sites_of <- function(run, where) {
  y <- run$test$y
  commonest <- which(y == names(which.max(table(y))))
  list(
    as_site(run, paste0(where, ", 15% of one class"), skewed_rows(y)),
    if (where == "other labs") as_site(run, "other labs", TRUE),
    if (where == "same lab") as_site(run, "same lab, one class unlabelled", commonest),
    as_site(run, paste0(where, ", 10 of one class labelled"), some(commonest, 10), TRUE)
  )
}

lazily("home_fits", Filter(
  function(run) nlevels(run$test$y) <= 3 && length(run$test$y) >= 19,
  fits_of(60, 2)
))
lazily("sites", Filter(length, do.call(c, unname(c(
  lapply(lab_pairs, sites_of, "other labs"), lapply(home_fits, sites_of, "same lab")
)))))

aligned_accuracy <- function(sites) {
  each(sites, function(site) {
    aligned <- tryCatch(align_panel(site$fit, site$x, site$y), regulanet_error = function(e) NULL)
    named(
      paste("accuracy, %:", site$kind), if (is.null(aligned)) NA else accuracy(aligned, site$test)
    )
  })
}

vary(
  function() aligned_accuracy(sites),
  class_strengths = list(1, seq(0.15, 1.5, by = 0.15)), share_prior = c(0, 16),
  likeness_markers = c(0, 24)
)

from_controls <- function() {
  clear <- lapply(clear_fits, function(run) {
    as_site(run, "simulated, 10 of one class labelled", some(which(run$test$y == 1), 10), TRUE)
  })
  aligned_accuracy(c(Filter(function(site) !is.null(site$y), sites), clear))
}
vary(from_controls, labelled_strength_power = c(0, 24))

from_enough <- function() {
  aligned_accuracy(lapply(lab_pairs, function(run) {
    rows <- utils::head(sample(nrow(run$test$x)), inner$enough_to_align)
    as_site(run, "other labs, from that many samples", rows)
  }))
}
vary(from_enough, enough_to_align = c(10, 40))

in_other_units <- function() {
  amounts <- Filter(
    function(run) isTRUE(run$fit$networks$preparation$normalise$prior > 0), lab_pairs
  )
  each(c(1, 1e-4, 1e4), function(unit) {
    aligned_accuracy(lapply(amounts, function(run) {
      run$test$x <- run$test$x * unit
      as_site(run, if (unit == 1) "other labs" else "other labs, in another unit", TRUE)
    }))
  })
}
vary(in_other_units, most_unit_change = c(1, Inf))

warned_of_relations <- function() {
  warns <- function(run, x) {
    100 * (length(align_panel(run$fit, x)$networks$preparation$align$estranged) > 0)
  }
  two_classes <- home_fits
  c(
    each(two_classes, function(run) {
      x <- run$test$x
      c(
        "sites warned, %: same lab" = warns(run, x),
        "sites warned, %: a marker shuffled" = warns(run, replace(x, col(x) == 1, sample(x[, 1])))
      )
    }),
    each(lab_pairs, function(run) c("sites warned, %: other labs" = warns(run, run$test$x)))
  )
}
vary(warned_of_relations, relation_level = c(5e-4, 0.05), harmless_correlation = c(0, 0.4))
