# Clinical columns in the model: they predict the outcome first, and the markers add to that. The
# step takes the columns' linear effects out of the markers, as `adjust` does, so that a marker
# counts only for what it adds. Beside the fields of that step it holds a `fill` for each column's
# gaps, and the `weights` that select_panels() gives each term of the centred design, and then a
# constant.
clinical_step <- function() {
  adjust <- adjust_step()
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) if (!is.null(study$clinical)) learn_clinical(study, rows),
    apply = function(step, values, covariates) {
      adjust$apply(step, values, filled_clinical(step, covariates))
    },
    subset = adjust$subset, covariates = adjust$covariates, write_out = adjust$write_out,
    describe = function(step) {
      paste0(
        "The model held ", toString(names(step$levels)), ", in a ridge regression; ",
        "their linear effects were removed from the markers."
      )
    },
    private = function(step) {
      note_names("These columns of `clinical` single out a patient or two", step$rare)
    }
  )
}

learn_clinical <- function(study, rows) {
  step <- list(levels = covariate_levels(study$clinical))
  step$fill <- lapply(study$clinical, function(column) usual_value(column[rows]))
  clinical <- filled_clinical(step, study$clinical)
  # A number or a time is regressed on the markers, so none of their effect needs protecting.
  c(learn_adjustment(study$values, rows, clinical, classes_of(study), study$subject), step["fill"])
}

usual_value <- function(column) {
  if (is.numeric(column)) {
    return(if (all(is.na(column))) 0 else mean(column, na.rm = TRUE))
  }
  levels(column)[[which.max(tabulate(column, nlevels(column)))]]
}

filled_clinical <- function(step, covariates) {
  columns <- Map(covariates[names(step$levels)], step$fill, f = function(column, fill) {
    replace(if (is.numeric(column)) column else as_text(column), is.na(column), fill)
  })
  for (title in names(columns)[lengths(step$levels) > 0L]) {
    unseen <- setdiff(as_text(columns[[title]]), step$levels[[title]])
    if (length(unseen) > 0L) {
      abort(c(
        "{.field {title}} has levels that training did not: {quote_some(unseen)}.",
        i = "The model knows {quote_some(step$levels[[title]])}, and takes {.code NA} as unknown."
      ))
    }
    columns[[title]] <- factor(as_text(columns[[title]]), step$levels[[title]])
  }
  new_frame(columns, nrow(covariates))
}

# What each clinical column adds to the scores: matrices with a row a sample, named by column.
clinical_terms <- function(steps, covariates) {
  step <- steps$clinical
  design <- centred_design(step, filled_clinical(step, covariates))
  terms <- split(seq_len(ncol(design)), term_owners(step$levels))
  lapply(stats::setNames(terms, names(step$levels)), function(own) {
    design[, own, drop = FALSE] %*% step$weights[own, , drop = FALSE]
  })
}

# The scores from the clinical columns alone: for classes, their log odds under equal priors.
clinical_scores <- function(steps, covariates) {
  constant <- steps$clinical$weights[nrow(steps$clinical$weights), ]
  Reduce(`+`, clinical_terms(steps, covariates)) + rep(constant, each = nrow(covariates))
}
