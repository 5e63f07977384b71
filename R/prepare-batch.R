# Removing a batch's shift leaves what else it did: a batch of low counts has more zeros, and a
# brighter one a wider spread. Where a batch goes with the classes, that would tell them apart. This
# step leaves such features out, unless their classes differ within the batches.
batch_step <- function() {
  leaving_step(
    function(study, rows) {
      batches <- confounded_batches(study$covariates, study$y, rows)
      if (length(batches) == 0L) {
        return(NULL)
      }
      values <- study$values[rows, , drop = FALSE]
      centred <- centre_columns(values, colMeans(values, na.rm = TRUE))
      centred[is.na(centred)] <- 0
      # Ranks show former ties, which the adjustment has ordered by batch.
      columns <- seq_len(ncol(values))
      ranks <- .Call(ffi_column_ranks, centred, seq_along(rows), columns, engine()) + 0
      p_values <- unlist(recursive = FALSE, lapply(batches, function(batch) {
        test <- function(x) class_p_values(class_fit(x, NULL, batch[rows]), length(rows))
        lapply(list(abs(centred), ranks, abs(centre_columns(ranks))), test)
      }))
      evidence <- replace(-log(do.call(pmin, unname(p_values))), study$learnt$adjust$protected, 0)
      colnames(values)[beyond_share(evidence, -log(batch_spread_level))]
    },
    "Left out, as their spread follows a batch that goes with the classes",
    "Features whose spread followed a batch were used only if their classes differed within it."
  )
}

confounded_batches <- function(columns, y, rows) {
  Filter(function(column) is.factor(column) && goes_with_class(column[rows], y[rows]), columns)
}
