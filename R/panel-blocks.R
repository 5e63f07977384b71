# Fits some `columns` of a selection's candidates, on its training rows.
fit_candidates <- function(selection, columns, model, beta) {
  values <- selection$values[selection$rows, columns, drop = FALSE]
  partner <- selection$partner[columns]
  paired <- partner %in% colnames(values)
  wired <- paired | colnames(values) %in% partner[paired] | selection$reason[columns] == "spread"
  if (model$adaptive && stand_apart(values, selection$y, beta, wired)) {
    return(fit_in_two_blocks(values, selection$y, model, wired))
  }
  fit_panel(values, selection$y, model, beta)
}

# The shrinkage that other markers need would erase a few pairs' wiring. Pairs that also differ in
# level do better among the others.
stand_apart <- function(values, y, beta, wired) {
  any(wired) && !all(wired) &&
    .Call(ffi_wiring_share, values[, wired, drop = FALSE], y, beta, engine()) > block_wiring_share
}

# One network a class, with no edge between the markers `in_first` and the rest.
fit_in_two_blocks <- function(values, y, model, in_first) {
  p <- ncol(values)
  fitted <- list(
    scaling = matrix(0, 3L, p), mean = matrix(0, p, nlevels(y)),
    precision = matrix(0, p, p * nlevels(y)), log_det = 0
  )
  for (block in list(in_first, !in_first)) {
    part <- fit_shrunk(values[, block, drop = FALSE], y, model)
    fitted$scaling[, block] <- part$scaling
    fitted$mean[block, ] <- part$mean
    fitted$precision[block, rep(block, nlevels(y))] <- part$precision
    fitted$log_det <- fitted$log_det + part$log_det
  }
  list(markers = colnames(values), beta = model$beta, fitted = fitted)
}
