# caret and parsnip score every sample, under the outcome's own `levels`. A fit's classes have no
# outer spaces, and leave out the levels that training lacked; those get a probability of zero.
predict_levels <- function(fit, newdata, type, levels) {
  predicted <- predict(fit, newdata, type, abstain = FALSE)
  classes <- networks_of(fit)$classes
  position <- match(classes, levels)
  position[is.na(position)] <- match(classes[is.na(position)], trim_spaces(levels))
  if (type == "class") {
    return(as_class(position[predicted], levels))
  }
  probabilities <- matrix(0, nrow(predicted), length(levels))
  probabilities[, position] <- predicted
  dimnames(probabilities) <- list(rownames(predicted), levels)
  as.data.frame(probabilities)
}
