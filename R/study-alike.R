# Rows that are nearly alike, as replicates and copies are, whatever any column says.

# NULL, or each row's set in `groups`, and whether the sets are so many or so tight that they
# `are_subjects`. One or two occur in many real studies, and change little.
find_alike_rows <- function(profile, y, threads = 1L) {
  n <- nrow(profile)
  if (n < 8L || ncol(profile) < 5L) {
    return(NULL)
  }
  points <- unit_columns(t(profile))
  # Without labels, larger sets are taken for conditions or kinds of cell.
  k <- max(most_averaged_replicates, if (!is.null(y)) min(n %/% 5L, most_unnamed_replicates))
  by_class <- split(seq_len(n), y %||% 1L, drop = TRUE)
  probes <- unlist(lapply(by_class, spread_over, 256L %/% length(by_class) + 1L), use.names = FALSE)
  links <- near_links(points, probes, min(k, n %/% 2L), threads)
  if (length(probes) < n && length(unique(links$from[links$is_near])) > 2L) {
    if (n > most_compared_rows) {
      ask_for_subject("Some rows are nearly alike", "There are too many rows to match them all.")
    }
    links <- near_links(points, seq_len(n), k, threads)
  }
  sets <- if (any(links$is_near)) alike_sets(links, n)
  if (!isTRUE(sets$are_subjects)) {
    return(sets)
  }
  # Replicates may have replicates, as the dilutions of one sample do.
  leads <- sort(unique(sets$groups))
  wider <- find_alike_rows(rowsum(profile, sets$groups), y[leads], threads)
  if (!is.null(wider)) sets$groups <- leads[wider$groups][match(sets$groups, leads)]
  sets
}

# One stray link must not join two sets, so two rows must share most of their neighbours. In a
# design, those links then show how near replicates are.
alike_sets <- function(links, n) {
  from <- links$from[links$is_near]
  to <- links$to[links$is_near]
  near <- Matrix::sparseMatrix(c(to, seq_len(n)), c(from, seq_len(n)), x = 1)
  n_near <- Matrix::colSums(near)
  shared <- Matrix::colSums(near[, from, drop = FALSE] * near[, to, drop = FALSE])
  holds <- replace(links$is_near, links$is_near, shared > pmax(n_near[from], n_near[to]) / 2) |
    links$is_near & links$closeness < 1e-3
  if (links$is_design && any(holds)) {
    usual <- stats::quantile(links$distance[holds], c(0.5, 0.95))
    is_alone <- !links$from %in% links$from[holds] & !duplicated(links$from)
    is_stray <- links$distance > 3 * usual[[1L]] & links$closeness > 0.5
    holds <- (holds | links$distance <= usual[1L + is_alone]) & !is_stray
  }
  groups <- linked_groups(n, links$from[holds], links$to[holds])
  sizes <- tabulate(groups)
  are_copies <- sum(sizes[sizes > 1L]) >= n / 10 && stats::median(links$closeness[holds]) < 0.1
  list(groups = groups, are_subjects = sum(sizes > 1L) >= 3L && (links$is_design || are_copies))
}

# Links each of the `rows` to `k` neighbours; one `is_near` if it lies before a jump in distance.
# With u the chance of coming so near, j log(u[j + 1] / u[j]) is exponential among points with no
# sets. Jumps count if they are rare by themselves, or if most rows have one: that `is_design`.
near_links <- function(points, rows, k, threads) {
  near <- .Call(ffi_nearest_points, points, rows, k, engine(threads))
  cosines <- crossprod(points[, spread_over(seq_len(ncol(points)), 64L)])
  half <- max(stats::qchisq(0.5, 1) / stats::median(cosines^2) - 1, 1) / 2
  jumps <- diff(stats::pbeta(near$distance / 4 + 1e-12, half, half, log.p = TRUE))
  spacings <- jumps * row(jumps)
  p_values <- 2^-(spacings / stats::median(spacings[jumps > 0]))
  q_values <- array(stats::p.adjust(p_values, "BH"), dim(jumps))
  before_jump <- function(fdr) {
    passing <- jumps * (q_values < fdr & !is.na(q_values))
    highest_columns(t(passing)) * (colSums(passing) > 0)
  }
  n_rare <- rowSums(p_values < 1 / 4, na.rm = TRUE)
  is_usual <- max(n_rare) > length(rows) / 2 + sqrt(length(rows))
  is_design <- is_usual || mean(before_jump(0.05) > 0) > 0.6
  n_near <- before_jump(if (is_usual) 0.01 else if (is_design) 0.2 else evidence_level)
  n_near <- pmax(n_near, is_usual * which.max(n_rare) * !n_near, colSums(near$distance < 1e-12))
  beyond <- near$distance[cbind(pmin(n_near + 1L, k), seq_along(rows))]
  list(
    from = rep(rows, each = k), to = near$point, distance = c(near$distance),
    is_near = c(row(near$distance)) <= rep(n_near, each = k), is_design = is_design,
    closeness = c(near$distance) / rep(pmax(beyond, 1e-9), each = k)
  )
}

# For each of `n` rows, the first row to which some chain of links joins it.
linked_groups <- function(n, from, to) {
  groups <- seq_len(n)
  repeat {
    lowest <- rep(pmin(groups[from], groups[to]), 2L)
    last <- order(lowest, decreasing = TRUE)
    joined <- replace(groups, c(from, to)[last], lowest[last])
    if (identical(joined, groups)) {
      return(groups)
    }
    groups <- joined[joined]
  }
}

# The groups that keep both `one`'s and the `other`'s together.
join_groups <- function(one, other) {
  rows <- seq_along(one)
  linked_groups(length(rows), c(rows, rows), c(match(one, one), match(other, other)))
}

# The `values` of some features on one scale, without gaps, and free of the `basis`: the classes,
# the design and each row's level. Coarse features and rows of gaps or zeros agree by chance, so
# each feature says whether it `is_fine`, and each row whether it `is_full`.
row_profile <- function(study) {
  n <- nrow(study$values)
  width <- min(max(2e6 %/% n, 20L), n_judged_features)
  logs <- some_logs(study$values, logging_of(study$scale, study$values), width)
  summary <- summarise_columns(logs, NULL)
  is_used <- summary$sd > 0 & summary$n_missing <= n / 2
  logs <- within_fences(logs[, is_used, drop = FALSE])
  shapes <- column_shapes(logs)
  is_seen <- !is.na(logs) & logs > by_column(shapes$least, logs)
  is_fine <- shapes$n_distinct >= min(n / 4, 10) & colMeans(is_seen) > 0.5
  known <- cbind(
    covariate_design(study), class_indicators(study$y), class_indicators(study$cohort),
    if (!is.null(study$response)) apply(study$response, 2L, rank) / n
  )
  basis <- design_basis(known, n)
  if (anyNA(logs)) {
    logs <- .Call(ffi_fill_by_fit, logs, seq_len(n), NULL, basis, engine())
  }
  values <- logs - basis %*% crossprod(basis, logs)
  # An outlying value, or row, must not make all the other rows look alike.
  deviation <- pmax(colMeans(abs(values)), 1e-6 * summary$sd[is_used])
  values <- values / by_column(deviation, values)
  values <- log(values + sqrt(values * values + 1)) # asinh(), at twice its speed
  size <- sqrt(rowSums(values^2)) + 1e-12
  values <- values * pmin(2 * stats::median(size) / size, 1)
  level <- if (ncol(values) >= fewest_level_features) rowMeans(values)
  basis <- design_basis(cbind(known, level), n)
  list(
    values = values - basis %*% crossprod(basis, values), basis = basis, is_fine = is_fine,
    is_full = rowSums(is_seen[, is_fine, drop = FALSE]) >= max(sum(is_fine) / 2, 4)
  )
}

# Batches and dilutions part replicates along a few strong directions, which are weakened. Among few
# rows, those would be the subjects' own.
half_whitened <- function(values) {
  if (nrow(values) < 3L * ncol(values) || ncol(values) == 0L) {
    return(values)
  }
  square <- .Call(ffi_gram, values, FALSE, engine())
  diag(square) <- diag(square) + mean(diag(square)) / 4 + 1e-12
  t(.Call(ffi_half_solve, square, t(values), engine()))
}
