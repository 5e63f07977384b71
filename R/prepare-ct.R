# Turns qPCR cycles into log2 amounts, so that higher means more as it does on every other scale.
# A non-detect lies after the latest cycle in its file, so all from the `last` on count alike.
ct_step <- function() {
  list(
    uses = c(marker_uses, network_uses, "activity"),
    learn = function(study, rows, keep) {
      if (study$scale$name == "ct") list(features = colnames(study$values), last = last_cycle)
    },
    apply = function(step, values, covariates) {
      last_cycle - pmin(as.matrix(take_columns(values, step$features)), step$last %||% Inf)
    },
    is_shared = function(step) TRUE,
    note = function(step, study) "Cycles were taken from 40, so that higher means more.",
    write_out = function(step) {
      list(text = sprintf(
        "Take each marker's cycles, up to %.6g, from %g.", step$last %||% Inf, last_cycle
      ))
    },
    describe = function(step) "Cycles were taken from 40, and a gap was a non-detect."
  )
}
