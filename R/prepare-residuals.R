# The networks' way to remove `adjust`. One outlier tilts a least-squares fit, which then orders all
# the other samples by the covariates, alike in every such gene. So this fit is robust, and gaps
# take no part in it. The conditions, if any, are fitted beside the covariates, and their shifts go
# too. A network has no new samples, so the step serves only those that it was learnt from.
#
# Adjusting would rank a gene's tied values, such as its zeros, by the covariates alone. So a
# comparison breaks the ties at random first. A network leaves such genes to the projection in
# standardise_genes(), and only so can sparse values stay sparse.
residuals_step <- function() {
  list(
    uses = network_uses,
    learn = function(study, rows, keep) {
      breaks_ties <- study$use != "network"
      if (is.null(study$covariates) || !breaks_ties && is_mostly_zero(study$values)) {
        return(NULL)
      }
      design <- cbind(centre_columns(covariate_design(study)), class_indicators(study$y))
      list(
        features = colnames(study$values), covariates = names(study$covariates),
        basis = design_basis(design, nrow(design)), threads = study$threads,
        breaks_ties = breaks_ties
      )
    },
    apply = function(step, values, covariates) {
      values <- as.matrix(take_columns(values, step$features))
      tied <- which(apply(values, 2L, is_heavily_tied))
      if (step$breaks_ties && length(tied) > 0L) {
        # The caller's own stream may be the one that made the data.
        values[, tied] <- with_seed(draw_seeds(1L), untied_scores(values[, tied, drop = FALSE]))
      }
      adjusted <- robust_residuals(values, step$basis, step$threads)
      if (!step$breaks_ties) adjusted[, tied] <- values[, tied]
      adjusted
    },
    describe = function(step) {
      paste0("The effects of ", toString(step$covariates), " were removed by Huber regression.")
    }
  )
}

# Each column keeps its mean.
robust_residuals <- function(values, basis, threads) {
  before <- summarise_columns(values, NULL)
  residuals <- .Call(ffi_huber_residuals, values, basis, engine(threads))
  # All that remains of a gene that the covariates explain is rounding error.
  explained <- summarise_columns(residuals, NULL)$sd <= 1e-9 * before$sd | before$sd == 0
  residuals[, explained] <- 0 * residuals[, explained]
  residuals + rep(before$mean, each = nrow(values))
}
