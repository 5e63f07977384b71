#' Rank markers by how well each goes with the outcome
#'
#' @section Methods, for classes:
#' * `"rpm"`, the regulation probability: \eqn{T = P(up) - P(down)} over all pairs of one sample
#'   in the class and one outside it, which is \eqn{2 AUC - 1} with mid-ranks. The two-sided
#'   p-value is the share of \eqn{|T|} as large among label permutations, pooled over markers.
#'   Beyond them all, it falls on as the normal tail does.
#' * `"wilcoxon"`: the statistic and p-value of [stats::wilcox.test()]. Replicates of a `subject`
#'   are averaged first. Where each subject has samples in several classes, the test is the paired
#'   one, of the class against the subject's other samples.
#' * `"rewiring"`: for each marker, the partner whose correlation with it differs most between
#'   the classes. The statistic is the standardised difference of Fisher-transformed correlations
#'   of within-class normal scores, and the q-value counts every pair. Time grows with the square
#'   of the number of markers; it is the one method long enough to use `BPPARAM` and `checkpoint`.
#'
#' With two classes, `class` is the one in which the marker is higher. With more, each class is
#' set against the rest and the classes take turns to name their next best marker; the p-value is
#' then multiplied by the number of classes. Ties keep the order of the columns.
#'
#' Markers picked from this table have seen the labels. To estimate their accuracy, let
#' [regulanet()] screen inside each fold.
#'
#' @section Effects, for classes:
#' The `effect` is the mean of the `positive` class less that of the rest, in the values as they
#' were prepared: in log2 for counts. With several classes and no `positive`, it is of each row's
#' `class`. It leaves gaps out, and allows for `adjust` and for pairs. Its interval is limma's, from
#' a moderated variance; where subjects have several rows that are no pairs, from their summed
#' residuals.
#'
#' The `direction` is the effect's sign. But where a marker is seen in over 50 points more of the
#' samples on one side, or only there, it is up on that side.
#'
#' @section Single cells:
#' Where a `subject` typically has 20 rows or more in a class, those are cells. The default method
#' then tests the subjects' means, by a t test that weighs each by its number of cells and allows
#' for subjects in several classes. `statistic` is t, and 3 subjects a class are enough.
#'
#' @section A number or a time:
#' The `effect` is the marker's slope on the number, beside any `adjust` columns, as in [lm()]; or
#' its log hazard ratio for one standard deviation, as in [survival::coxph()]. The test is Wald's.
#' Gaps are left out, unless they stand for low values. A subject's replicates are averaged, and
#' subjects with several outcomes get errors that allow for that, with one degree of freedom each.
#'
#' @inheritParams regulanet
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param method String: `"rpm"`, `"wilcoxon"` or `"rewiring"`.
#' @param by `NULL`; the names of sample columns, such as the type of cell; or a vector with each
#'   sample's label. Each group is screened by itself and named in a first column. The q-values
#'   count the tests of all groups.
#' @param permutations Whole number of label permutations for `"rpm"`.
#' @param gene_set `NULL`, or a character vector: only these features are screened. To keep the
#'   genes that two studies share, give the other study's feature names. A list of such vectors
#'   keeps the names that are in all of them.
#' @return A data frame of class `marker_screen`, whose `plot()` is a [volcano][plot.marker_screen].
#'   It has a row a marker, best first:
#' * `marker`, `statistic`, `p_value`, and `q_value` (Benjamini and Hochberg).
#' * `direction`, `"up"` or `"down"`; the `effect`, and the `lower` and `upper` end of its 95%
#'   interval; and the `n` samples that have a value.
#' * For classes, the `class` of the test, the `positive` class of the effect, and the `partner` for
#'   `"rewiring"`.
#' @examples
#' set.seed(1)
#' patients <- simulate_classes(n_markers = 200, n_rewired = 1)
#' head(screen_markers(patients, "class"))
#' head(screen_markers(patients, "class", method = "rewiring"), 2)
#' @export
screen_markers <- function(x, y, method = "rpm", permutations = 50, gene_set = NULL, ...,
                           outcome = "auto", positive = NULL, subject = NULL, by = NULL,
                           normalise = "auto", set_aside = TRUE, adjust = NULL, assay = NULL,
                           threads = getOption("regulanet.threads", 2),
                           BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  method <- check_choice(method, c("rpm", "wilcoxon", "rewiring"))
  permutations <- check_count(permutations, min = 1, max = 1e4)
  run <- run_settings(threads, BPPARAM, checkpoint)
  by <- by_columns(by)
  study <- as_study(
    x, y, subject, adjust, assay,
    min_class_size = 3L, normalise = normalise, use = "screen", set_aside = set_aside,
    read_outcome = outcome_reader(outcome, 3L, set_aside), columns = by, threads = run$threads,
    limit = if (!is.null(gene_set)) function(features, ...) features_in_set(features, gene_set)
  )
  if (!is.null(positive)) check_for_classes(study, "`positive`")
  study$takes_cells <- TRUE
  screen <- function(study) screen_study(study, method, permutations, positive, run)
  if (is.null(by)) screen(study) else screen_within(study, attr(by, "titles"), screen)
}

screen_study <- function(study, method, permutations, positive, run) {
  kind <- outcome_of(study)
  prepared <- prepare_and_tell(study)
  table <- kind$screen(study, prepared, method, permutations, run)
  if (!is.null(kind$add_effects)) {
    table <- kind$add_effects(table, study, prepared, positive, run$threads)
  }
  title <- kind$effect_title(table, study, prepared_scale(prepared$steps, study$scale))
  structure(table, class = c("marker_screen", "data.frame"), effect = title, genes = study$genes)
}

features_in_set <- function(features, gene_set) {
  sets <- lapply(if (is.list(gene_set)) gene_set else list(gene_set), function(set) {
    if (!is.character(set) && !is.factor(set)) {
      abort_argument(set, "gene_set", "feature names, or a list of such vectors")
    }
    as.character(set)
  })
  wanted <- unique(Reduce(intersect, sets))
  kept <- features %in% wanted
  if (!any(kept)) {
    abort(c(
      "No name in {.arg gene_set} is a feature of {.arg x}.",
      i = "The features have names such as {.val {utils::head(features, 3)}}."
    ))
  }
  inform("{sum(kept)} of the {length(wanted)} name{?s} in {.arg gene_set} matched a feature.")
  list(used = features[kept], references = features[!kept])
}
