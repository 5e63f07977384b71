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
      distance <- abs(centre_columns(values, colMeans(values, na.rm = TRUE)))
      p_values <- lapply(batches, function(batch) {
        class_p_values(class_fit(distance, NULL, batch[rows]), length(rows))
      })
      evidence <- replace(-log(do.call(pmin, p_values)), study$learnt$adjust$protected, 0)
      colnames(values)[beyond_share(evidence, -log(batch_spread_level))]
    },
    "Left out, as their spread follows a batch that goes with the classes",
    "Features whose spread followed a batch were used only if their classes differed within it."
  )
}

confounded_batches <- function(columns, y, rows) {
  Filter(function(column) is.factor(column) && goes_with_class(column[rows], y[rows]), columns)
}
