# Clinical columns in the model: P(class | clinical) times the likelihood of the markers given both.
# The step takes the columns' linear effects out of the markers, as `adjust` does, so that a marker
# counts only for what it adds. Beside the fields of that step it holds a `fill` for each column's
# gaps, and the `log_odds` that each term of the centred design, and then a constant, gives each
# class.
clinical_step <- function() {
  adjust <- adjust_step()
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) if (!is.null(study$clinical)) learn_clinical(study, rows),
    apply = function(step, values, covariates) {
      adjust$apply(step, values, filled_clinical(step, covariates))
    },
    subset = adjust$subset, covariates = adjust$covariates,
    describe = function(step) {
      paste0(
        "The model held ", toString(names(step$levels)), ", in a ridge logistic regression; ",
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
  step <- c(learn_adjustment(study$values, rows, clinical, study$y, study$subject), step["fill"])
  design <- centred_design(step, clinical)[rows, , drop = FALSE]
  # A number's prior is for one standard deviation of it.
  is_number <- lengths(step$levels)[term_owners(step$levels)] == 0L
  scale <- ifelse(is_number, sqrt(colMeans(design^2)), 1)
  scale <- c(clinical_prior_sd / replace(scale, scale == 0, Inf), 10)
  weight <- class_weights(study$y[rows], study$subject[rows])
  scaled <- cbind(design, 1) * rep(scale, each = length(rows))
  step$log_odds <- unname(scale * ridge_multinomial(scaled, study$y[rows], weight))
  step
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

# Terms by classes, each with a standard normal prior.
ridge_multinomial <- function(design, y, weight) {
  truth <- diag(nlevels(y))[y, , drop = FALSE]
  scores <- function(at) design %*% matrix(at, ncol(design))
  loss <- function(at) {
    excess <- scores(at)
    excess <- excess + row_minima(-excess)
    sum(weight * (log(rowSums(exp(excess))) - rowSums(excess * truth))) + sum(at^2) / 2
  }
  slope <- function(at) crossprod(design, weight * (class_probabilities(scores(at)) - truth)) + at
  start <- numeric(ncol(design) * nlevels(y))
  best <- stats::optim(start, loss, slope, method = "L-BFGS-B", control = list(maxit = 500L))
  matrix(best$par, ncol(design))
}

# What each clinical column adds to the log odds: samples-by-classes matrices, named by column.
clinical_terms <- function(steps, covariates) {
  step <- steps$clinical
  design <- centred_design(step, filled_clinical(step, covariates))
  terms <- split(seq_len(ncol(design)), term_owners(step$levels))
  lapply(stats::setNames(terms, names(step$levels)), function(own) {
    design[, own, drop = FALSE] %*% step$log_odds[own, , drop = FALSE]
  })
}

# Each class's log odds from the clinical columns alone, under equal priors.
clinical_scores <- function(steps, covariates) {
  constant <- steps$clinical$log_odds[nrow(steps$clinical$log_odds), ]
  Reduce(`+`, clinical_terms(steps, covariates)) + rep(constant, each = nrow(covariates))
}
