#' Each regulator's activity in each sample
#'
#' A regulator is active in a sample when the genes that it activates are higher there than usual,
#' and those that it represses are lower. That can be so while its own level does not move. The
#' result goes straight into [screen_markers()], to find the regulators that differ between classes,
#' and into [regulanet()], for a panel of regulators.
#'
#' @section The statistic:
#' Each gene is normalised, centred on its mean, and divided by its standard deviation. If over a
#' tenth of the values are zeros, it is divided by the square root of that, so that genes which are
#' seldom seen do not dominate. The activity is the t statistic from the regression of a sample's
#' genes on the regulator's weights, which are 0 for genes that are not its targets: the univariate
#' linear model of Badia-i-Mompel et al. A weight is the edge's signed weight, divided by the square
#' root of the target's number of regulators.
#'
#' Even normalised, genes of some levels rise with a sample's depth, and their regulators would look
#' active in deep samples. So for counts, and data of which over a tenth are zeros, the regression
#' has a second term: the genes' slopes on depth, smoothed over their levels. A missing
#' value leaves its gene out of that sample's regression, and a regulator with no measured target
#' gets `NA`. Targets move together, so the statistic is a score to compare between samples, and
#' not a test.
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param net A [gene_network], of which the [regulons()] are used, or a
#'   [table of edges][regulanet-edges] such as DoRothEA's or CollecTRI's. Targets are matched to the
#'   features' names, or to the genes' names in their annotation.
#' @param x The samples, in any form that [infer_network()] takes; a sparse matrix stays sparse.
#'   Give all the genes and not only the targets, since the others are the background.
#' @param min_targets Whole number: regulators with fewer targets that vary in `x` are left out.
#' @param reference What is usual for a gene. `NULL` learns it from the samples of `x`. An earlier
#'   result of `regulator_activity()` puts new samples, even one, on its scale, as [predict()] on a
#'   panel of regulators needs. `FALSE` takes `x` as it is, for log fold changes or t statistics.
#' @return An [expression_data] of samples by regulators, of class `regulator_activity`, with the
#'   sample columns of `x`. Zero is the activity of a usual sample. `features` has each regulator's
#'   `n_targets`, and `reference` holds the genes' scale. Other functions do not normalise it again.
#' @references Badia-i-Mompel P et al. (2022). decoupleR: ensemble of computational methods to infer
#'   biological activities from omics data. *Bioinformatics Advances* 2, vbac016.
#' @examples
#' set.seed(1)
#' class <- rep(c("healthy", "ill"), each = 20)
#' x <- matrix(rnorm(40 * 100), 40, dimnames = list(NULL, paste0("gene", 1:100)))
#' x[, 1:10] <- x[, 1:10] + (class == "ill")
#' edges <- data.frame(tf = rep(c("A", "B", "C"), each = 10), target = paste0("gene", 1:30))
#' activity <- regulator_activity(edges, x)
#' screen_markers(activity, class)
#'
#' regulator_activity(edges, x[40, , drop = FALSE], reference = activity)$values
#' @export
regulator_activity <- function(net, x, ..., min_targets = 3, reference = NULL, normalise = "auto",
                               set_aside = TRUE, assay = NULL,
                               threads = getOption("regulanet.threads", 2)) {
  check_dots_empty(...)
  if (missing(net)) abort("{.arg net} is needed: a gene network or a table of edges.")
  min_targets <- check_count(min_targets, min = 1)
  threads <- check_count(threads, min = 1)
  edges <- regulon_edges(net)
  if (!is.null(reference) && !missing(normalise)) {
    abort("{.arg normalise} cannot be given with {.arg reference}, which sets the scale.")
  }
  study <- as_study(
    x,
    subject = FALSE, assay = assay, normalise = if (is.null(reference)) normalise else "none",
    use = "activity", set_aside = set_aside
  )
  prepared <- prepare_and_tell(study)
  scaled <- scale_genes(study, prepared, reference)
  genes <- scaled$reference
  regulons <- regulon_weights(edges, genes, min_targets)
  check_size(nrow(scaled$values), ncol(regulons$weights))
  activity <- .Call(
    ffi_regulator_activity, scaled$values, genes$centre, genes$scale, genes$covariate,
    regulons$weights, engine(threads)
  )
  activity[is.na(activity)] <- NA
  dimnames(activity) <- list(rownames(study$values), colnames(regulons$weights))
  report_notes(regulons$notes)
  features <- list(regulator = colnames(activity), n_targets = diff(regulons$weights@p))
  notes <- c(prepared$notes, regulons$notes)
  result <- new_expression_data(activity, study$samples, features, notes)
  result$reference <- genes
  structure(result, class = c("regulator_activity", class(result)))
}

# The normalised `values`, and the `reference`: the `steps` that normalised them, and for each of
# the `features` its gene's name (`symbols`, or NULL), `centre`, `scale` and `covariate`.
scale_genes <- function(study, prepared, reference) {
  if (is.null(reference)) {
    return(learn_gene_scale(study, prepared))
  }
  if (isFALSE(reference)) {
    zeros <- numeric(ncol(study$values))
    return(list(values = study$values, reference = list(
      features = colnames(study$values), symbols = unname(study$genes), centre = zeros,
      scale = zeros + 1, covariate = zeros
    )))
  }
  if (!inherits(reference, "regulator_activity") || is.null(reference$reference)) {
    abort_argument(reference, "reference", "NULL, FALSE or a whole result of regulator_activity()")
  }
  reference <- reference$reference
  absent <- setdiff(reference$features, colnames(study$values))
  if (length(absent) > 0L) {
    abort(c(
      "{.arg x} must have the genes of {.arg reference}.",
      x = "It lacks {quote_some(absent)}.", i = "Compute both from the genes that they share."
    ))
  }
  values <- apply_steps(reference$steps, take_columns(study$values, reference$features))
  list(values = values, reference = reference)
}

learn_gene_scale <- function(study, prepared) {
  if (nrow(study$values) < 2L) {
    abort(c(
      "Activity is relative to other samples, but {.arg x} has only one.",
      i = "Give the activities of earlier samples as {.arg reference}.",
      i = "For log fold changes or t statistics, use {.code reference = FALSE}."
    ))
  }
  genes <- .Call(ffi_column_levels, prepared$values, engine())
  varies <- genes$spread > 0
  has_zeros <- isTRUE(mean(genes$n_zeros[varies]) / nrow(study$values) > depth_shows_in_zeros)
  # Standardising would let one count of a gene that is seldom seen outweigh the other targets.
  scale <- ifelse(varies, 1 / if (has_zeros) sqrt(genes$spread) else genes$spread, 0)
  depth <- count_depths(prepared$steps, study) %||%
    if (has_zeros) Matrix::rowSums(prepared$values != 0, na.rm = TRUE)
  list(values = prepared$values, reference = list(
    steps = prepared$steps, features = colnames(study$values), symbols = unname(study$genes),
    centre = genes$centre, scale = scale,
    covariate = depth_response(prepared$values, depth, genes$centre, scale)
  ))
}

# How a gene of each level moves with the samples' depth, even after normalising. A gene's own
# slope would also hold the biology that goes with depth, so the slopes are smoothed over levels.
depth_response <- function(values, depth, centre, scale) {
  response <- numeric(length(centre))
  used <- which(scale > 0)
  if (is.null(depth) || length(used) < 3L) {
    return(response)
  }
  depth <- replace(depth - mean(depth, na.rm = TRUE), is.na(depth), 0)
  if (anyNA(values)) values[is.na(values)] <- centre[col(values)[is.na(values)]]
  slope <- as.vector(depth %*% values) * scale
  used <- used[order(centre[used])]
  response[used] <- stats::lowess(rank(centre[used]), slope[used], f = 0.5, iter = 0L)$y
  response
}

# The `weights`, a dgCMatrix of genes by regulators, and `notes` on what was left out.
regulon_weights <- function(edges, genes, min_targets) {
  regulators <- unique(edges$regulator[!is.na(edges$regulator)])
  if (length(regulators) == 0L) {
    abort(c(
      "{.arg net} has no edge, so no regulator has targets.",
      i = "Infer it from more samples, or give a table of known edges."
    ))
  }
  edges <- list(
    column = match(edges$regulator, regulators), row = match_targets(edges$target, genes),
    weight = rep_len((edges$sign %||% 1) * (edges$weight %||% 1), length(edges$target))
  )
  n_edges <- length(edges$row)
  n_absent <- sum(is.na(edges$row))
  edges <- take_pairs(edges, which(edges$column > 0L & edges$weight * genes$scale[edges$row] != 0))
  edges <- take_pairs(edges, !duplicated(edge_key(edges$row, edges$column, length(genes$scale))))
  n_targets <- tabulate(edges$column, length(regulators))
  kept <- n_targets >= min_targets
  if (!any(kept)) {
    abort(c(
      "No regulator has {min_targets} targets that vary in {.arg x}: the most is {max(n_targets)}.",
      i = "Lower {.arg min_targets}, or give more genes."
    ))
  }
  edges <- take_pairs(edges, kept[edges$column])
  list(
    weights = Matrix::sparseMatrix(
      edges$row, cumsum(kept)[edges$column],
      x = edges$weight / sqrt(tabulate(edges$row)[edges$row]),
      dims = c(length(genes$scale), sum(kept)), dimnames = list(NULL, regulators[kept])
    ),
    notes = c(
      if (n_absent > 0L) {
        paste(format_count(n_absent), "of", count_of(n_edges, "edge"), "have a target not in `x`.")
      },
      note_names(paste("Left out, with fewer than `min_targets` =", min_targets), regulators[!kept])
    )
  )
}

# By the features' own names or by their genes', whichever finds more. Of a gene's several probes,
# the brightest stands for it.
match_targets <- function(targets, genes) {
  found <- match_genes(targets, genes$features)
  if (!is.null(genes$symbols)) {
    brightest <- order(-genes$centre)
    by_symbol <- brightest[match_genes(targets, genes$symbols[brightest])]
    if (sum(is.na(by_symbol)) < sum(is.na(found))) found <- by_symbol
  }
  if (all(is.na(found))) {
    abort(c(
      "No target in {.arg net} is a gene of {.arg x}.",
      x = "The targets are named like {quote_some(unique(targets), 4L)}.",
      x = "The columns of {.arg x} are named like {quote_some(genes$features, 4L)}.",
      i = "A matrix must have a row a sample, and a column a gene."
    ))
  }
  found
}
