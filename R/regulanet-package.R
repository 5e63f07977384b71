#' @section Start with these six:
#' | To | Call |
#' |---|---|
#' | Read a file, with its sample sheet | [read_expression()] |
#' | Find a marker panel, and its accuracy on new patients | [regulanet()] |
#' | Test that panel on another cohort | [validate_panel()] |
#' | Find which genes regulate which | [infer_network()] |
#' | Score each regulator in each sample | [regulator_activity()] |
#' | Put a result on one page | [write_report()] |
#'
#' Results have `print()` and [plot()][regulanet-plots], and a panel has
#' [predict()][predict.regulanet]. `vignette("regulanet")` goes through a panel, and
#' `vignette("gene-networks")` through a network.
#'
#' @section Data:
#' | Job | Functions |
#' |---|---|
#' | Read or assemble them | [read_expression()], [expression_data()], [regulanet-data] |
#' | Reshape them | [collapse_features()], [pseudobulk()], [expression_arithmetic] |
#' | Test every feature against an outcome | [screen_markers()] |
#' | Simulate them | [simulate_classes()], [simulate_outcome()], [simulate_network()] |
#'
#' @section Marker panels:
#' | Job | Functions |
#' |---|---|
#' | Find one | [regulanet()]; for a time or a number, [panel_outcomes] |
#' | Look into it | [marker_table()], [alternative_panels()], [compare_coefficients()] |
#' | Test it | [validate_panel()], [permutation_test()], [compare_classifiers()] |
#' | Use it | [set_threshold()], [required_features()], [explain_prediction()] |
#' | Take it to another lab | [write_panel()], [read_panel()], [align_panel()] |
#' | Run one step alone | [search_panels()], [fit_class_networks()] |
#' | Use it in caret or tidymodels | [caret_regulanet()], [network_classifier()], [panel_size()] |
#'
#' @section Gene networks:
#' | Job | Functions |
#' |---|---|
#' | Find one | [infer_network()] |
#' | Look into it | [regulons()], [gene_modules()] |
#' | Find the active regulators | [regulator_activity()], [master_regulators()] |
#' | Test it, or compare conditions | [validate_network()], [compare_networks()] |
#' | Export it | [write_network()] |
#'
#' @section Methods and set-up:
#' | Topic | Pages |
#' |---|---|
#' | What is done to the data | [regulanet-preparation] |
#' | Panels | [panel_selection], [panel_performance], [panel_checks], [panel_alignment] |
#' | Networks | [network_methods], [comparison_tests] |
#' | The papers | [beta_stability()], [rbm_methods], [naive_bayes_direction()], [scale_min_max()] |
#' | Threads and instruction sets | [regulanet_info()] |
#' @aliases NULL regulanet-package
#' @useDynLib regulanet, .registration = TRUE
#' @importFrom rlang %||% .data
#' @importFrom stats coef predict
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph

#' Arguments that the functions share
#'
#' @param x A numeric or sparse matrix or a data frame, with samples in rows; a
#'   `SummarizedExperiment`, `ExpressionSet`, `DGEList`, `EList` or one of their subclasses
#'   (features in rows); or the result of [read_expression()].
#' @param y Vector with each sample's class, or the name of a sample column. Named values are
#'   matched to the samples by name.
#' @param subject A vector with each sample's subject, or the name of a sample column. Samples of
#'   one subject (replicates, pairs) are held out together, and permutations respect them. `NULL`
#'   [looks for them][regulanet-preparation]; `FALSE` declares the samples independent.
#' @param adjust `NULL`, the names of sample columns (batch, age), or a data frame with a row a
#'   sample. Their linear effect is estimated on training samples only, and removed.
#' @param assay `NULL` for the first assay of a `SummarizedExperiment` or `ExpressionSet`, or an
#'   assay's name or number. For a Seurat object, `NULL` means its RNA counts.
#' @param threads Whole number: the most threads to use. The result does not depend on it.
#' @param BPPARAM `NULL`, or a BiocParallel back end that spreads the job over processes or a
#'   cluster. The result does not depend on it.
#' @param checkpoint `NULL`, or the path of a folder. Finished parts of the job are kept there,
#'   and the same call resumes from them. A job expected to take over 12 hours needs this or
#'   `BPPARAM`, and one over 30 days is refused.
#' @param ... Must be empty, so that a mistyped argument is an error.
#' @return Nothing: this page only describes arguments.
#' @examples
#' regulanet_info(threads = 1)
#' @name regulanet-arguments
#' @keywords internal
NULL
