#' What is done to the data before any analysis
#'
#' Ordinary data are not edited. A name or a size never changes anything without evidence in the
#' values. Where a table can be read in two ways that give two answers, the call stops with a
#' question (class `regulanet_error_question`) and names the argument that settles it. One message
#' tells of all else that was done. Each step is learnt from the training samples, again in every
#' fold, and applied to each new sample by itself.
#'
#' @section The scale:
#' [expression_data()], the file's format or the container states it. Failing that:
#'
#' | Values | Scale |
#' |---|---|
#' | Whole, or logs of whole numbers; with the noise of counting, or 300 or more features | counts |
#' | Other whole numbers; shares; a tenth above 50; or positive with a long tail | linear |
#' | Any others | unknown: used as they are, with no fold change |
#'
#' Codes such as -999 or 9999 that lie far from the other values are gaps. Cycles on the `"ct"`
#' scale are always taken from 40, so that higher means more; later ones count as 40.
#'
#' @section Depth, loading and brightness:
#' `normalise = "counts"` divides each sample by its size factor \eqn{s}, and gives
#' \eqn{\log_2(x / s + 1)}. `"median"` removes its overall level, and logs linear values. `"ranks"`
#' gives each value's rank among up to 250 features, so that a panel can cross platforms. `"none"`
#' does none of this, and reads no code. The published methods default to it. `"auto"` does this:
#'
#' | Table | What is done |
#' |---|---|
#' | Counts of 10 or more features | `"counts"` |
#' | Linear, with 300 or more features | `"median"` |
#' | 100 or more features, or 10 whole ones, that a level moves alike within classes | `"median"` |
#' | Other linear values | Logged, but for a panel among under 100 without `adjust` |
#'
#' If the classes differ in a level that may be loading, and the result stands or falls with it, the
#' call asks. Under 100 features that are not whole are a targeted panel, whose markers may all
#' truly shift: that is kept, and the result says so.
#'
#' The level is the mean of the middle half of a sample's log ratios to the training means, over the
#' features that follow it best. A panel keeps 5, which [required_features()] lists; very sparse
#' counts need more. If the classes differ in depth, features near the limit of detection are used
#' only if their means differ too. Only counts can be mended for depth in a comparison, so it asks
#' for them where zeros differ between the conditions or have been parted, as by residuals.
#'
#' @section Offsets that counts carry:
#' Counts from tximport, a `DGEList` or a `DESeqDataSet` are used with what the object carries,
#' unless `normalise = "none"`.
#' * Transcript lengths, and offsets or normalisation factors for each gene: a count is divided by
#'   its sample's own, relative to the gene's usual one. A panel does the same to new samples, and
#'   takes those without any as having the usual ones.
#' * Library factors (`norm.factors`, `sizeFactors()`, an offset's mean) are the size factors of
#'   screens and networks. They rest on all the samples, so a panel finds its own instead.
#'
#' @section Patients, donors, pairs and copies:
#' Without `subject`, groups of rows are sought in every sample column, in the samples' names, and
#' among rows that are nearly alike. Rows that may belong together stay in one fold. They count as
#' one subject only if their values are alike beyond chance (\eqn{p < 0.001}), whatever the column
#' is called. The call asks if that leaves too few subjects, or if a network would average what may
#' be cells, visits or conditions. `subject = FALSE` takes the samples as independent.
#'
#' A column that goes with the classes, and moves the values or names batches, is named in the
#' result.
#'
#' @section Columns and samples:
#' * Left out: row numbers, ids, exact copies of the labels, and samples with next to no value.
#'   Without labels, also samples that by name and by values are blanks, pools or quality controls.
#' * Asked about, if a panel would take it: a column named as follow-up, a near copy of the labels,
#'   and one that parts the classes at a cut-off as if it defined them.
#' * Asked about: labels that mean "unknown", and lab controls that have a label.
#'
#' A column in `include` or a formula is kept. Outliers stay; [panel_selection] resists them.
#'
#' @section Missing values:
#' Networks use measured values only. Panels and screens leave out a feature that is mostly missing
#' in every class, and fill other gaps with its mean. They fill three standard deviations lower if
#' its gaps go with the class (\eqn{p < 0.001}) and not with a batch, or if low features have more
#' gaps (\eqn{p < 0.01}). On the `"ct"` scale a gap lies beyond every measured cycle.
#'
#' @section Batches and covariates:
#' `adjust` acts on the logs of counts and linear values. A feature \eqn{x} becomes
#' \eqn{x - (Z - \bar Z)\gamma}, where \eqn{Z} holds numeric covariates and an indicator for each
#' level of the others. Numbers in a column such as `batch` or `plate` are levels. \eqn{\gamma} is
#' fitted by least squares, and for networks by Huber's regression. The classes join that fit where
#' they differ beyond the covariates (false discovery rate 0.05), so that an uneven batch takes none
#' of their signal. Other features are left out if their spread or ties still show such a batch.
#' Covariates that determine a class are an error. For a new batch, use [align_panel()].
#' @param normalise String: what is done about each sample's depth, loading or brightness. `"auto"`,
#'   `"counts"`, `"median"`, `"ranks"` or `"none"`; see [regulanet-preparation].
#' @param set_aside Logical: whether to leave out, or ask about, columns that would give the classes
#'   away and samples that are lab controls.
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
