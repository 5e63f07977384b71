# Replicates that no column names, found as sets of rows that are nearly alike. Rows are compared
# within their class, since a class may well be tight.

most_compared_rows <- 1500L
n_compared_features <- 200L

# The subjects that such sets stand for, or NULL.
find_replicated_rows <- function(study) {
  n <- nrow(study$values)
  values <- if (!is_sparse(study$values) && n >= 8L) fine_values(study)
  if (is.null(values)) {
    return(NULL)
  }
  classes <- as.integer(study$y %||% rep(1L, n))
  sets <- if (n <= most_compared_rows) {
    values <- comparable_values(values, study)
    tree <- row_tree(values, classes)
    is_labelled <- !is.null(study$y)
    equal_sets(tree) %||% tight_sets(tree, is_labelled) %||% near_copies(tree) %||%
      separate_sets(tree, is_labelled)
  }
  key <- classes
  for (j in seq_len(ncol(values))) key <- key + sqrt(j) * values[, j]
  if (is.null(sets) && mean(duplicated(key)) >= 0.03) sets <- key
  if (anyDuplicated(sets) > 0L) factor(match(sets, unique(sets)))
}

# Some features, normalised and without gaps. Rows of a few or coarse numbers agree by chance, so
# those give NULL.
fine_values <- function(study) {
  columns <- spread_over(seq_len(ncol(study$values)), 3L * n_compared_features)
  values <- take_columns(study$values, colnames(study$values)[columns])
  is_fine <- .Call(ffi_column_shapes, values)$n_distinct >= min(nrow(values) / 4, 10)
  if (anyNA(values)) is_fine <- is_fine & colMeans(is.na(values)) < 0.2
  columns <- spread_over(which(is_fine), n_compared_features)
  if (length(columns) < 5L) {
    return(NULL)
  }
  values <- if (is.null(study$depth)) {
    take_columns(values, colnames(values)[columns])
  } else {
    remove_levels(values, columns, study$normalisation, study$depth)
  }
  if (!anyNA(values)) {
    return(values)
  }
  prepare_columns(values, colnames(values), colMeans(values, na.rm = TRUE))
}

# Adjusted, and on one scale.
comparable_values <- function(values, study) {
  known <- if (!is.null(study$covariates)) {
    design_matrix(study$covariates, covariate_levels(study$covariates))
  }
  groups <- lapply(list(study$y, study[["cohort"]]), class_indicators)
  known <- cbind(rep(1, nrow(values)), known, do.call(cbind, groups))
  effect <- qr.coef(qr(known), values)
  values <- values - known %*% replace(effect, is.na(effect), 0)
  # The mean deviation, and asinh, keep an outlier from making all the other rows look alike.
  spread <- colMeans(abs(values))
  asinh(values / rep(ifelse(spread > 0, spread, Inf), each = nrow(values)))
}

# `distance` is one minus the cosine between rows, and beyond all others between classes.
row_tree <- function(values, classes) {
  products <- tcrossprod(values / pmax(sqrt(rowSums(values^2)), 1e-300))
  distance <- pmax(1 - products, 0)
  distance[outer(classes, classes, "!=")] <- 3
  diag(distance) <- 0
  merges <- stats::hclust(stats::as.dist(distance), "average")
  list(
    values = values, classes = classes, distance = distance, merges = merges,
    # Rows that lie in very few dimensions, as smooth spectra do, come close by chance.
    is_flat = nrow(values)^2 / sum(products^2) < 4.5
  )
}

# The mean silhouette: how much nearer rows are to their own set than to the next of their class.
tightness <- function(sets, tree) {
  sizes <- tabulate(sets)
  totals <- t(rowsum(tree$distance, sets))
  own <- cbind(seq_along(sets), sets)
  within <- totals[own] / (sizes[sets] - 1L)
  means <- replace(totals / rep(sizes, each = length(sets)), own, Inf)
  between <- means[cbind(seq_along(sets), max.col(-means, "first"))]
  mean(ifelse(sizes[sets] > 1L & between > 0 & between < 3, 1 - within / between, 0))
}

# Rows in few dimensions cluster by chance. Shuffling each principal component by itself shows how
# much, as it keeps the dimensions.
beyond_chance <- function(observed, tree, n_sets) {
  parts <- svd(tree$values, nv = 0L)
  components <- parts$u * rep(parts$d, each = nrow(parts$u))
  by_chance <- with_seed(314159L, vapply(seq_len(ceiling(60 / nrow(tree$values))), function(round) {
    shuffled <- row_tree(apply(components, 2L, sample), tree$classes)
    max(apply(cut_tree(shuffled, n_sets), 2L, tightness, shuffled))
  }, 1))
  (observed - max(by_chance)) / (1 - max(by_chance))
}

cut_tree <- function(tree, n_sets) {
  as.matrix(stats::cutree(tree$merges, n_sets))
}

# Duplicates, triplicates and so on, which even much noise does not hide.
equal_sets <- function(tree) {
  n <- length(tree$classes)
  for (size in seq(2L, most_averaged_replicates)) {
    if (n < 8L * size) break
    sets <- cut_tree(tree, round(n / size))[, 1L]
    if (mean(tabulate(sets)[sets] == size) < 0.85) next
    if (beyond_chance(tightness(sets, tree), tree, max(sets)) > least_equal_tightness) {
      return(sets)
    }
  }
}

# Sets of any size. Batches and subtypes make clusters too, but along a few strong directions, which
# are weakened first. Without labels, large sets are taken for conditions or cell types.
tight_sets <- function(tree, is_labelled) {
  n <- length(tree$classes)
  grid <- unique(round(n / 1.2^(1:18)))
  grid <- grid[grid >= 6L]
  if (length(grid) == 0L || !has_near_neighbours(tree, 0.5)) {
    return(NULL)
  }
  tree <- row_tree(half_whitened(tree$values), tree$classes)
  if (tree$is_flat || !has_near_neighbours(tree, 1 - least_tightness)) {
    return(NULL)
  }
  widest_step <- n - which.max(diff(pmin(tree$merges$height, 1)))
  grid <- sort(unique(c(grid, max(widest_step, 6L))))
  cuts <- cut_tree(tree, grid)
  scores <- apply(cuts, 2L, tightness, tree)
  best <- which.max(scores)
  is_tight <- scores[[best]] >= least_tightness &&
    beyond_chance(scores[[best]], tree, grid) >= least_tightness
  if (is_tight) choose_cut(cuts, scores / scores[[best]], is_labelled)
}

# To part one subject's rows would leak, and to join two subjects only costs precision. So of the
# cuts, which run from coarse to fine, the first that is nearly as tight as any is taken.
choose_cut <- function(cuts, shares, is_labelled) {
  sets <- cuts[, which.max(shares >= 0.95)]
  if (typical_size(sets) <= most_averaged_replicates) {
    return(sets)
  }
  sets <- cuts[, which.max(shares >= 0.8)]
  if (is_labelled && typical_size(sets) <= min(nrow(cuts) / 12, 30)) sets
}

# The size of the set that a row is in, on average.
typical_size <- function(sets) {
  mean(tabulate(sets)[sets])
}

has_near_neighbours <- function(tree, within) {
  others <- tree$distance + diag(Inf, nrow(tree$distance))
  nearest <- others[cbind(seq_len(nrow(others)), max.col(-others, "first"))]
  mean(nearest < within) > 0.4
}

half_whitened <- function(values) {
  parts <- svd(values)
  parts$u %*% (t(parts$v) * parts$d / sqrt(parts$d^2 + mean(parts$d^2) + 1e-300))
}

# Noisy replicates, or cells of donors, among many features: each row is somewhat like its own set,
# and like no other in any class. Batches that hold several classes, and subtypes, are not so.
separate_sets <- function(tree, is_labelled) {
  n <- length(tree$classes)
  heights <- tree$merges$height
  steps <- diff(pmin(heights, 1))
  sets <- cut_tree(tree, n - which.max(replace(steps, seq_len(n %/% 4L), 0)))[, 1L]
  sizes <- tabulate(sets)
  in_sets <- sizes[sets] > 1L
  # Without labels, a compendium's related conditions look the same, but leave more rows alone.
  is_design <- if (is_labelled) {
    mean(in_sets) >= 0.6
  } else {
    mean(in_sets) >= 0.9 && typical_size(sets) <= most_averaged_replicates
  }
  if (tree$is_flat || !is_design || sum(sizes > 1L) < max(6L, 3L * max(tree$classes))) {
    return(NULL)
  }
  rows <- tree$values / pmax(sqrt(rowSums(tree$values^2)), 1e-300)
  totals <- tcrossprod(rows, rowsum(rows, sets))
  own <- cbind(seq_len(n), sets)
  within <- (totals[own] - 1) / (sizes[sets] - 1L)
  others <- apply(replace(totals / rep(sizes, each = n), own, 0), 1L, max)
  # Among few rows, even noise pairs off. Its nearest neighbours stay under this likeness.
  by_chance <- (sqrt(2 * log(n)) + 0.5) / sqrt(ncol(rows))
  stands_out <- (within > least_likeness_ratio * others)[in_sets]
  if (mean(stands_out) >= 0.8 && mean(within[in_sets]) > by_chance) sets
}

# Where only some samples were run again. One or two such sets occur in many real studies, and
# change little.
near_copies <- function(tree) {
  gap <- if (tree$is_flat) copy_gap^4 else copy_gap
  sets <- sets_apart(tree$merges, gap)
  copied <- repeated_in(sets)
  if (length(copied) >= 3L && mean(sets %in% copied) >= 0.1) sets_apart(tree$merges, gap / 2)
}

# The small branches that join the rest at `gap` times their own height.
sets_apart <- function(merges, gap) {
  sets <- seq_along(merges$order)
  members <- vector("list", length(merges$height))
  for (node in seq_along(members)) {
    for (child in merges$merge[node, ]) {
      rows <- if (child < 0L) -child else members[[child]]
      members[[node]] <- c(members[[node]], rows)
      is_apart <- child > 0L && min(merges$height[[node]], 1) > gap * merges$height[[child]]
      if (is_apart && length(rows) <= most_averaged_replicates) sets[rows] <- rows[[1L]]
    }
  }
  sets
}
