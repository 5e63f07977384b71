# The networks' way to remove `adjust`. One outlier tilts a least-squares fit, which then orders all
# the other samples by the covariates, alike in every such gene. So this fit is robust, and gaps
# take no part in it. The conditions, if any, are fitted beside the covariates, and their shifts go
# too. A network has no new samples, so the step serves only those that it was learnt from.
residuals_step <- function() {
  list(
    learn = function(study, rows, keep) {
      if (is.null(study$covariates)) {
        return(NULL)
      }
      design <- centre_columns(design_matrix(study$covariates, covariate_levels(study$covariates)))
      list(
        features = colnames(study$values), covariates = names(study$covariates),
        basis = design_basis(cbind(design, class_indicators(study$y)), nrow(design)),
        threads = study$threads %||% 1L
      )
    },
    apply = function(step, values, covariates) {
      robust_residuals(as.matrix(take_columns(values, step$features)), step$basis, step$threads)
    },
    subset = function(step, features) replace(step, "features", list(features)),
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
