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
#' @section Modules:
#' For the result of [gene_modules()], a module's score is the mean of its genes, each scaled as
#' above and multiplied by its `sign` in the module, or by 1 if there is no such column. So genes
#' that go against their module add to its score. It is close to the module's first principal
#' component, or eigengene, but has a fixed direction and can be computed for one new sample. What
#' goes with depth is taken out as above. Any data frame with the columns `gene` and `module` will
#' do, and numbered modules are called `module_1` and so on.
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param net A [gene_network], of which the [regulons()] are used; a
#'   [table of edges][regulanet-edges] such as DoRothEA's or CollecTRI's; or [gene_modules()].
#'   Targets are matched to the features' names, or to the genes' names in their annotation.
#' @param x The samples, in any form that [infer_network()] takes; many cells are read in blocks.
#'   Give all the genes and not only the targets, since the others are the background. The result is
#'   held in memory, and may have 500 million values.
#' @param subject `NULL`, a vector with each cell's donor, or the name of a sample column. Every
#'   cell is scored, and later tests and folds of the result count the donors.
#' @param min_targets Whole number: regulators with fewer targets that vary in `x` are left out.
#' @param reference What is usual for a gene. `NULL` learns it from the samples of `x`. An earlier
#'   result of `regulator_activity()` puts new samples, even one, on its scale, as [predict()] on a
#'   panel of regulators needs. `FALSE` takes `x` as it is, for log fold changes or t statistics.
#' @return An [expression_data] of samples by regulators, of class `regulator_activity`, with the
#'   sample columns of `x`. Zero is the activity of a usual sample. `features` has each regulator's
#'   `n_targets`, and `reference` holds the genes' scale. Other functions do not normalise it again.
#'   Modules' scores also have the class `module_scores`, and each one's `first_genes` among their
#'   `features`. [write_report()] makes a page of either.
#' @seealso [master_regulators()], for a comparison that is already made.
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
regulator_activity <- function(net, x, ..., min_targets = 3, reference = NULL, subject = NULL,
                               normalise = "auto", set_aside = TRUE, assay = NULL,
                               threads = getOption("regulanet.threads", 2),
                               BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (missing(net)) abort("{.arg net} is needed: a gene network or a table of edges.")
  min_targets <- check_count(min_targets, min = 1)
  run <- run_settings(threads, BPPARAM, checkpoint)
  edges <- scored_edges(net)
  if (!is.null(reference) && !missing(normalise)) {
    abort("{.arg normalise} cannot be given with {.arg reference}, which sets the scale.")
  }
  study <- as_study(
    x,
    subject = subject %||% FALSE, assay = assay,
    normalise = if (is.null(reference)) normalise else "none", use = "activity",
    set_aside = set_aside, units = if (is.list(reference)) reference[["reference"]][["units"]]
  )
  if (is_on_disk(study$values)) {
    n_targets <- table(edges$regulator)
    check_activity_size(nrow(study$values), sum(n_targets >= min_targets))
  }
  scaled <- scale_genes(study, read_reference(reference, study), run)
  genes <- scaled$reference
  regulons <- regulon_weights(edges, genes, min_targets)
  check_activity_size(nrow(scaled$values), ncol(regulons$weights))
  activity <- score_activity(scaled$values, genes, regulons$weights, is_module_table(net), run)
  dimnames(activity) <- list(scaled$names, colnames(regulons$weights))
  report_notes(regulons$notes)
  features <- list(regulator = colnames(activity), n_targets = diff(regulons$weights@p))
  if (is_module_table(net)) {
    module <- factor(edges$regulator, colnames(activity))
    features$first_genes <- leading_names(edges$target, module, genes_shown_per_module)
  }
  samples <- as.list(scaled$study$samples)
  title <- if (!is.null(study$subject)) named_columns(subject) %||% "subject"
  if (!is.null(title) && is.null(named_columns(subject))) samples$subject <- scaled$study$subject
  result <- new_expression_data(activity, samples, features, c(scaled$notes, regulons$notes))
  result$reference <- genes
  result$subject <- title
  kind <- c(if (is_module_table(net)) "module_scores", "regulator_activity")
  structure(result, class = c(kind, class(result)))
}

# The edges of a network, a table or modules, with `notes` on how their signs were read.
scored_edges <- function(net) {
  if (is_module_table(net)) {
    return(module_edges(net))
  }
  read <- with_notes(regulon_edges(net))
  unsigned <- "`net` has no signs, so every edge is taken to activate; a column `sign` gives them."
  c(read$value, list(notes = c(read$notes, if (is.null(read$value$sign)) unsigned)))
}

# The result is held twice while its blocks are joined.
max_activities <- 5e8

check_activity_size <- function(n_samples, n_regulators) {
  if (as.double(n_samples) * n_regulators > max_activities) {
    abort(c(
      "The activities of {count_of(n_regulators, 'regulator')} in {count_of(n_samples, 'sample')}
       would not fit in memory.",
      i = "Give at most {format_count(floor(max_activities / n_samples))} regulators, or the sums of
           {.fn pseudobulk}."
    ))
  }
}

score_activity <- function(values, genes, weights, as_means, run) {
  data <- c(genes[c("centre", "scale", "covariate")], list(weights = weights, as_means = as_means))
  if (!is_in_blocks(values)) {
    return(block_activity(values, data, run$threads))
  }
  values$per_row <- max(values$per_row, ncol(weights))
  blocks <- run_blocks("Scoring cells", values, data, activity_shard, run, append_result)
  do.call(rbind, unlist(blocks, recursive = FALSE))
}

activity_shard <- function(shard, data, threads, ...) {
  lapply(shard, function(at) block_activity(prepared_block(data$cells, at, threads), data, threads))
}

block_activity <- function(values, data, threads) {
  if (isTRUE(data$as_means)) {
    return(module_means(values, data))
  }
  activity <- .Call(
    ffi_regulator_activity, values, data$centre, data$scale, data$covariate, data$weights,
    engine(threads)
  )
  if (anyNA(activity)) replace(activity, is.na(activity), NA) else activity
}

# The `weights`, a dgCMatrix of genes by regulators, and `notes` on what was left out. `name` is
# the argument that the `genes` came from.
regulon_weights <- function(edges, genes, min_targets, name = "x") {
  regulators <- unique(edges$regulator[!is.na(edges$regulator)])
  if (length(regulators) == 0L) {
    abort(c(
      "{.arg net} has no edge, so no regulator has targets.",
      i = "Infer it from more samples, or give a table of known edges."
    ))
  }
  found <- match_targets(edges$target, genes, name)
  notes <- c(edges$notes, found$notes)
  edges <- list(
    column = match(edges$regulator, regulators), row = found$value,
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
      "No regulator has {min_targets} targets that vary in {.arg {name}}: the most is
       {max(n_targets)}.",
      i = "Lower {.arg min_targets}, or give more than its {count_of(length(genes$scale), 'gene')}."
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
      notes,
      if (n_absent > 0L) {
        sprintf(
          "%s of %s have a target not in `%s`.", format_count(n_absent), count_of(n_edges, "edge"),
          name
        )
      },
      note_names(
        sprintf("Left out, with fewer than %d targets (`min_targets`)", min_targets),
        regulators[!kept]
      )
    )
  )
}

# By the features' own names or by their genes', whichever finds more, as with_notes() gives it. Of
# a gene's several probes, the brightest stands for it.
match_targets <- function(targets, genes, name) {
  found <- with_notes(match_genes(targets, genes$features))
  if (!is.null(genes$symbols)) {
    brightest <- order(-genes$centre)
    by_symbol <- with_notes(brightest[match_genes(targets, genes$symbols[brightest])])
    if (sum(is.na(by_symbol$value)) < sum(is.na(found$value))) found <- by_symbol
  }
  if (all(is.na(found$value))) {
    abort(c(
      "No target in {.arg net} is a gene of {.arg {name}}.",
      x = "The targets are named like {quote_some(unique(targets), 4L)}.",
      x = "The genes of {.arg {name}} are named like {quote_some(genes$features, 4L)}.",
      i = if (name == "x") "A matrix must have a row a sample, and a column a gene.",
      i = if (name != "x") "Give all its genes, with the same kind of name as the targets."
    ))
  }
  found
}
