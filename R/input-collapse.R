#' Collapse probes to genes
#'
#' Merges the features that share a gene, or a name, into one.
#'
#' `"mean"` and `"sum"` combine each sample's observed values, so they treat a later cohort in the
#' same way. `"highest"` keeps the feature with the highest mean over the samples (the first, in a
#' tie), which may be another one in another cohort. Features with no gene are left out, and
#' counted in a message.
#'
#' @param by `NULL` to merge features of one name; the name of a feature column of
#'   [expression_data] or of a container; or a character vector with each feature's gene, matched
#'   by name if it has names.
#' @param method `"mean"`, `"sum"` or `"highest"`.
#' @inheritParams regulanet-arguments
#' @return An [expression_data] object with one feature a gene, in order of first appearance. Its
#'   `features` has the columns `feature` and `n_collapsed`, the number of features of that gene.
#' @examples
#' probes <- cbind(p1 = c(1, 2, 3), p2 = c(3, 4, NA), p3 = c(7, 8, 9))
#' collapse_features(probes, by = c(p1 = "TP53", p2 = "TP53", p3 = "MYC"))$values
#' @export
collapse_features <- function(x, by = NULL, method = c("mean", "sum", "highest"), ...,
                              assay = NULL) {
  check_dots_empty(...)
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  method <- check_choice(method, c("mean", "sum", "highest"))
  table <- as_table(x, assay, sparse = method != "highest")
  check_not_empty(table$values)
  values <- table$values
  check_finite(values)
  features <- complete_names(colnames(values), ncol(values), "V")
  genes <- genes_of(by, features, table$features)
  known <- !genes %in% c("", "---", NA)
  if (!any(known)) abort("{.arg by} gives no feature a gene.")
  report_notes(c(table$notes, note_names("Left out, as they have no gene", features[!known])))

  distinct <- unique(genes[known])
  group <- match(genes[known], distinct)
  collapsed <- combine_features(values[, known, drop = FALSE], group, method)
  dimnames(collapsed) <- list(complete_names(rownames(values), nrow(values), ""), distinct)
  new_expression_data(
    collapsed, table$samples, list(feature = distinct, n_collapsed = tabulate(group)),
    table$reader_notes, stated_scale(table)
  )
}

genes_of <- function(by, features, about) {
  if (rlang::is_string(by) && is.null(names(by)) && !is.null(about)) {
    by <- about[[check_choice(by, names(about))]]
  }
  if (is.null(by)) {
    return(features)
  }
  if (is.atomic(by) && !is.null(names(by))) by <- by[match(features, names(by))]
  if (!is.atomic(by) || length(by) != length(features)) {
    abort_argument(by, "by", "the name of a feature column, or one gene for each feature")
  }
  trim_spaces(as_text(by))
}

combine_features <- function(values, group, method) {
  if (method == "highest") {
    best_first <- order(group, -colMeans(values, na.rm = TRUE))
    return(values[, best_first[!duplicated(group[best_first])], drop = FALSE])
  }
  if (is_sparse(values) && !anyNA(values)) {
    weights <- if (method == "mean") 1 / tabulate(group)[group] else 1
    return(values %*% Matrix::sparseMatrix(seq_along(group), group, x = weights))
  }
  by_feature <- t(table_from_matrix(values, NULL, NULL, NULL, "x", sparse = FALSE)$values)
  sums <- rowsum(by_feature, group, na.rm = TRUE)
  counts <- rowsum(1L - is.na(by_feature), group)
  t(replace(if (method == "mean") sums / counts else sums, counts == 0L, NA))
}
