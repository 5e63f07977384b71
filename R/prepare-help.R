#' What is done to the data before any analysis
#'
#' Every function checks its data in the same way, and names in one message all that it set aside
#' or changed. A classifier then learns its preparation from the training samples alone, again
#' inside each fold, and applies it to each new sample by itself: normalisation, then gaps, then
#' `adjust`.
#'
#' @section Depth, loading and brightness:
#' `normalise` says what is done to each sample:
#' * `"counts"`: it is divided by its size factor \eqn{s} and logged, as \eqn{\log_2(x / s + 1)}.
#'   Counts that came as logs, such as `log2(x + 1)`, are turned back first. For networks, sparse
#'   counts stay sparse.
#' * `"median"`: its overall level is subtracted. Unlogged intensities and abundances are divided by
#'   it, and logged.
#' * `"ranks"`: each value becomes its rank among up to 250 features, from 0 to 1. No increasing
#'   transform of a sample changes that, so the panel can cross platforms. A classifier takes
#'   the features whose ranks move furthest, and trains with noise added to them, so that it relies
#'   only on large differences.
#' * `"none"`: nothing, and wild values stay too.
#'
#' `"auto"` is `"counts"` for 30 or more features of counts, raw or logged, and for 10 or more if
#' depth plainly varies within the classes. It is `"median"` for 100 or more features that the
#' samples' levels move all alike. From 200 features it is enough that they are unlogged, that the
#' levels make 5% of their variance, or that three quarters of them shift one way in a class. Other
#' tables are targeted panels, in which every marker may truly shift, or were normalised already,
#' and are left alone. So are the data of the published methods.
#'
#' A sample's level is the mean of the middle half of its log ratios to the training means, over
#' reference features: those that are well measured and follow the level most closely. Features
#' that differ between the classes are not among them, so the signal stays. A classifier keeps 20,
#' which [required_features()] lists; screens and networks use hundreds. Where most values are zero,
#' the level comes from the references' total, and shares of a whole need no reference.
#'
#' A shallow library also has more zeros and noisier low counts. So where depth differs between the
#' classes, classifiers and screens leave out a feature if that moves a tenth of its variance,
#' unless its scaled mean differs too (F test, false discovery rate 0.01) or it is in `include`.
#' CPM and intensities show depth in their zeros and gaps. Where the classes' limits of detection
#' differ, a feature near them is used only if it still differs with one limit for all samples.
#'
#' @section Replicates:
#' Without `subject`, replicates are sought: a sample column of repeated patients' ids, repeated
#' sample names, sets of rows that are nearly alike, or names such as `P7_rep2`. Each subject then
#' counts once, and stays within one fold. The call stops if that leaves too few subjects, or if a
#' network would average what may be cells, visits or conditions. `subject = FALSE` takes the
#' samples as independent.
#' The default of [infer_network()] ranks edges on all rows that are only nearly alike, and counts
#' them once in its tests.
#'
#' @section What is set aside:
#' * Columns that would give the classes away: row numbers, ids and dates, follow-up (known by names
#'   such as `time` or `os_months`), and copies of the labels.
#' * Samples that are labelled or named as blanks, pools or quality controls, unless they are what
#'   is being compared.
#' * Samples of only zeros, or with a tenth of the usual number of values.
#'
#' A column in `include` or in a formula is kept. `set_aside = FALSE` keeps all but the empty
#' samples.
#'
#' A wild value, such as a slipped decimal point, lies ten or more standard deviations beyond all
#' but a few of its feature's values. A classifier moves it to the edge of those. New samples are
#' never corrected; see [panel_checks]. Codes such as -999 or 9999, far from all other values, are
#' taken as missing. `normalise = "none"` keeps both.
#'
#' @section Missing values:
#' Networks use measured values only. For classifiers and screens, a feature is left out only if
#' more than half of its values are missing in every class. Gaps in the others are filled with the
#' mean \eqn{m} of the feature's observed values, or, where values seem to be missing because they
#' are low, with \eqn{m - 3s}, for their standard deviation \eqn{s}. A feature with no negative
#' value is never filled below zero. The low fill is used for a feature with gaps if
#' * it is absent from a whole class, or its gaps depend on the class (chi-squared test,
#'   \eqn{p < 0.001}); or
#' * across the features, those with lower means have more gaps (correlation of the number of gaps
#'   with the rank of the mean, one-sided \eqn{p < 0.01}).
#'
#' A feature that a whole batch or cohort lacks, and that the others mostly have, was not assayed
#' there, and is never filled low.
#'
#' @section Batches and covariates:
#' Each filled feature \eqn{x} becomes \eqn{x - (Z - \bar Z)\gamma}, where \eqn{Z} holds the numeric
#' covariates and an indicator for each level of the others. Numbers in a column with a name such
#' as `batch`, `plate` or `site` are levels. \eqn{\gamma} is fitted by least squares, and for
#' networks by Huber's robust regression.
#'
#' The classes are in that fit for the features that differ between classes beyond the covariates
#' (F test, false discovery rate 0.05), so that an uneven batch takes none of their signal. They are
#' left out for the rest, where they would write the batch, and so a hint of the class, into noise.
#' Covariates that determine a class are an error. For a batch that training did not have, use
#' [align_panel()].
#' @param normalise String: what is done to each sample before anything else. `"auto"` takes counts
#'   as counts, and removes each sample's overall level from a wide table where it would pass for
#'   biology. Or `"counts"`, `"median"`, `"ranks"` or `"none"`; see [regulanet-preparation].
#' @param set_aside Logical: whether to leave out columns that would give the classes away, such as
#'   ids and follow-up, and samples that are blanks, pools or quality controls.
#' @return Nothing: this page only describes the rules.
#' @examples
#' # These classes differ only in depth.
#' set.seed(1)
#' class <- rep(c("shallow", "deep"), each = 15)
#' counts <- matrix(rpois(30 * 100, ifelse(class == "deep", 200, 100)), 30)
#' sum(screen_markers(counts, class)$q_value < 0.05)
#' sum(screen_markers(counts, class, normalise = "none")$q_value < 0.05)
#' @name regulanet-preparation
NULL
