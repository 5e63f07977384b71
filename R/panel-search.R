#' Score every panel of markers
#'
#' Tries every set of `size` columns of `x` as a classifier with one network a class, and keeps the
#' best of each size. Each panel is scored by leaving out one sample (or subject) at a time and
#' refitting. The search is exhaustive: a panel is only abandoned once it is certain not to be kept.
#'
#' **The score ranks panels; it is not an accuracy.** The best of many panels fits these samples by
#' chance, and on pure noise `loocv_accuracy` can approach 1. For the accuracy to expect on new
#' samples use [regulanet()], which repeats the search inside cross-validation.
#'
#' @section Scores:
#' Lower is better. For `"shrunk"` it is the class-balanced Brier score,
#' \deqn{\frac{1}{G} \sum_{c = 1}^{G} \frac{1}{n_c} \sum_{s \in c} \sum_{g = 1}^{G}
#'   (p_{sg} - [g = c])^2,}{mean over classes c of the mean over samples s in c of
#'   sum_g (p[s, g] - (g == c))^2,}
#' where \eqn{p_{sg}}{p[s, g]} is the probability of class \eqn{g} under the networks of
#' [fit_class_networks()] fitted without sample \eqn{s}. The logistic transform of the markers uses
#' no labels and is computed once; means, covariances and their shrinkage are refitted.
#'
#' For `"linear"` and `"nonlinear"` it is one minus the balanced leave-one-out accuracy, and the
#' sample left out takes no part in the fit. These scores often tie.
#'
#' Among equal scores, the panel with the earlier columns comes first, so put the most promising
#' markers first. With several values of `beta`, each panel is listed once, with its best (the
#' earlier on a tie).
#'
#' @section Limits:
#' A panel has at most 16 markers. Time grows with the number of panels, `choose(ncol(x), size)`,
#' times samples times classes; memory does not depend on the number of panels. A long search says
#' how long it expects to take. One that could not finish is refused: see `checkpoint`.
#'
#' The values are [prepared][regulanet-preparation] once, for all samples.
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param size Whole numbers: the sizes of panel to try. Sizes above the number of markers, or below
#'   the number in `include`, are skipped. The published methods need at least 2.
#' @param method `"shrunk"`, or the published `"linear"` or `"nonlinear"`.
#' @param beta `NULL` for the method's own choice, or positive numbers: the steepness of the
#'   logistic transform.
#' @param top Whole number, at most a million: how many panels to keep of each size.
#' @param include `NULL`, or the names of markers that every panel holds. They count in its size.
#' @param bias `TRUE` gives the published methods an intercept.
#' @return A list of class `panel_search`:
#'   * `panels`: data frame with a row a panel, best first within size, which `as.data.frame()`
#'     returns. It has `size`, `markers` (a list of names), `score`, `loocv_accuracy` (balanced over
#'     classes) and `beta` (`NA` for `"linear"`).
#'   * `n_panels`: the number of panels searched.
#'   * `n_tied`: for each size, the number of panels that share the best score, kept or not.
#'   * `markers`: the names of the candidates.
#'   * `model`: the method and its settings.
#'   * `format_version`: the version of this layout.
#'
#'   `summary()` gives the best panel of each size. `tidy()` gives every kept panel, with its `rank`
#'   within size and its markers joined into one string.
#' @examples
#' found <- search_panels(iris[1:4], iris$Species, size = 1:3, top = 2)
#' found
#' as.data.frame(found)
#' @export
search_panels <- function(x, y, size = 2:6, method = "shrunk", beta = NULL, top = 100, ...,
                          include = NULL, subject = NULL, bias = FALSE, normalise = "auto",
                          set_aside = TRUE, adjust = NULL, assay = NULL,
                          threads = getOption("regulanet.threads", 2),
                          BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  model <- network_model(method, beta, bias)
  size <- check_count(size, min = smallest_panel(model), several = TRUE)
  top <- check_count(top, min = 1, max = 1e6)
  run <- run_settings(threads, BPPARAM, checkpoint)
  study <- as_study(
    x, y, subject, adjust, assay,
    min_class_size = 3L, normalise = classifier_normalise(normalise, model),
    use = "screen", keep = include, set_aside = set_aside
  )
  include <- check_markers(include, colnames(study$values))
  values <- prepare_and_tell(study, keep = include)$values
  include <- match(include, colnames(values))
  found <- find_panels(values, study$y, study$subject, model, size, top, include, run)
  new_panel_search(found, colnames(values), model)
}

#' @export
as.data.frame.panel_search <- function(x, row.names = NULL, # nolint: object_name_linter.
                                       optional = FALSE, ...) {
  check_frame_dots(...)
  x$panels
}

#' @export
tidy.panel_search <- function(x, ...) {
  check_dots_empty(...)
  panels <- x$panels
  panels$markers <- vapply(panels$markers, toString, "")
  cbind(panels["size"], rank = sequence(tabulate(panels$size)), panels[-1L])
}

#' @export
summary.panel_search <- function(object, ...) {
  check_dots_empty(...)
  best <- frame_rows(object$panels, !duplicated(object$panels$size))
  best$n_tied <- unname(object$n_tied)
  best
}

#' @export
print.panel_search <- function(x, ...) {
  best <- summary(x)
  columns <- list(size = best$size, score = formatC(best$score, digits = 4, format = "f"))
  if (length(x$model$beta) > 1L) columns$beta <- as.character(best$beta)
  if (any(best$n_tied > 1)) columns$tied <- format_count(best$n_tied)
  columns <- lapply(Map(c, names(columns), columns), format, justify = "right")
  columns$markers <- c("best panel", vapply(best$markers, toString, ""))
  writeLines(c(
    sprintf(
      "Search of %s among %s (%s networks)", count_of(x$n_panels, "panel"),
      count_of(length(x$markers), "marker"), x$model$method
    ),
    "", do.call(paste, c(unname(columns), sep = "  ")), "",
    "The score (lower is better) is a ranking only, not an accuracy: the best of many",
    "panels is flattered by chance. regulanet() estimates the accuracy on new samples."
  ))
  invisible(x)
}
