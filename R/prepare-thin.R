# Makes the conditions of a comparison alike in depth; ?comparison_tests says why. Binomial thinning
# gives exactly the counts that shallower sequencing would have. The step serves only the samples
# that it was learnt from, and holds the share that is `kept` of each.
thin_step <- function() {
  list(
    uses = "test", learn = function(study, rows, keep) learn_thinning(study),
    apply = function(step, values, covariates) {
      counts <- amounts_of(values, step)
      seen <- which(counts > 0)
      kept <- step$kept[(seen - 1) %% nrow(counts) + 1]
      counts[seen] <- stats::rbinom(length(seen), round(counts[seen]), kept)
      if (step$base == 0) counts else log(pmax(counts, step$offset == 0) + step$offset, step$base)
    },
    describe = function(step) {
      "Depth differs between the conditions, so the tests are of counts thinned to match."
    }
  )
}

learn_thinning <- function(study) {
  depth <- count_depths(list(normalise = learn_normalisation(study, seq_along(study$y))), study)
  if (!needs_thinning(depth, study$y)) {
    return(NULL)
  }
  kept <- matching_shares(replace(depth, is.na(depth), stats::median(depth, na.rm = TRUE)), study$y)
  c(study$scale[c("base", "offset")], list(features = colnames(study$values), kept = kept))
}

# The share of its counts that gives each sample the shallowest condition's depth at its quantile.
matching_shares <- function(depth, y) {
  place <- stats::ave(depth, y, FUN = function(own) (rank(own) - 0.5) / length(own))
  by_condition <- split(depth, y, drop = TRUE)
  quantiles <- lapply(by_condition, stats::quantile, place, names = FALSE, type = 5L)
  pmin(2^(do.call(pmin, unname(quantiles)) - depth), 1)
}

# A smaller difference in depth is one that shuffles give too, so the test allows for it.
needs_thinning <- function(depth, y) {
  !is.null(depth) && differs_in_depth(depth, y, 0.05)
}
