# Moves the markers of another site to the training scale; align_panel() learns it. The step holds:
#   floor           NA, or what is added before the values are logged
#   column, levels  the sample column of the batch or cohort, if the fit has one, and the site's
#                   names in it
#   group           for each level, its row of the matrices below
#   stretch, shift  groups by markers
#   unmeasured      markers that the site could not align, which do not count there
#   estranged       markers that relate differently there
#   n_samples, n_labelled, shares  what it was learnt from, and the classes' shares there
align_step <- function() {
  list(
    uses = "panel", learn = function(study, rows, keep) NULL,
    apply = function(step, values, covariates) {
      values <- log_if_needed(take_columns(values, step$features), step$floor)
      group <- aligned_groups(step, covariates, nrow(values))
      values * step$stretch[group, , drop = FALSE] + step$shift[group, , drop = FALSE]
    },
    covariates = function(step) if (nrow(step$shift) > 1L) step$column,
    write_out = function(step) {
      logging <- sprintf("First take log2(x + %.6g), with 0 for a negative x.", step$floor)
      write_out_moves(step, if (nrow(step$shift) > 1L) step$levels, logging[!is.na(step$floor)])
    },
    describe = function(step) {
      aligned <- sprintf(
        "Aligned to %s from %s measured there (%d labelled).",
        if (length(step$levels) > 0L) paste(step$column, toString(step$levels)) else "another site",
        count_of(step$n_samples, "sample"), step$n_labelled
      )
      c(aligned, note_names("These markers do not relate there as in training", step$estranged))
    }
  )
}

log_if_needed <- function(values, floor) {
  if (is.na(floor)) values else log2(pmax(values, 0) + floor)
}

aligned_groups <- function(step, covariates, n_samples) {
  if (length(step$column) == 0L || is.null(covariates[[step$column]])) {
    return(rep(1L, n_samples))
  }
  given <- as_text(covariates[[step$column]])
  other <- setdiff(given[!is.na(given)], step$levels)
  if (length(other) > 0L) {
    abort(c(
      "This fit is aligned to {.field {step$column}} {quote_some(step$levels)}, and these samples
       are from {quote_some(other)}.",
      i = "Use the fit as it was before, and {.fn align_panel} for each new level."
    ))
  }
  replace(step$group[match(given, step$levels)], is.na(given), 1L)
}
