# Plans a search, runs its shards and merges them. Markers are column numbers throughout.

# The best `top` panels of each size among the columns of `values`, which is complete and has its
# best-ranked candidates first. Every panel holds the columns `include`. Returns one entry a panel,
# best first within size, in `size`, `panels`, `score`, `accuracy` and `beta`; `n_tied`, named by
# size, counts the panels that share its best score; `n_panels` counts all that were searched.
find_panels <- function(values, y, subject, model, size, top, include, run) {
  include <- which(seq_len(ncol(values)) %in% include)
  columns <- c(include, which(!seq_len(ncol(values)) %in% include))
  size <- possible_sizes(size, ncol(values), length(include))
  job <- search_job(values, y, subject, model, size, top, columns, length(include))
  # Cross-validation runs many searches of a millisecond or two, which need no runner.
  best <- if (job$n_shards == 1L && is.null(run$checkpoint)) {
    search_shard(1L, job, run$threads, NULL)
  } else {
    check_search_size(job, run)
    run_shards("Searching panels", as.list(seq_len(job$n_shards)), job, search_shard, run,
      merge = merge_searches, format_1_data = format_1_search(job)
    )
  }
  list(
    size = best$size, panels = list_panels(best$markers, columns), score = best$score,
    accuracy = best$accuracy, beta = model$beta[best$beta],
    n_tied = stats::setNames(best$n_tied[size], size), n_panels = job$n_panels
  )
}

possible_sizes <- function(size, n_markers, n_included) {
  sizes <- seq_len(n_markers)
  possible <- sizes[sizes %in% size & sizes >= n_included]
  if (length(possible) == 0L && min(size) > n_markers) {
    abort(c(
      "{.arg size} asks for panels of at least {min(size)} markers.",
      x = "There {?is/are} only {n_markers} to choose from."
    ))
  }
  if (length(possible) == 0L) {
    abort(c(
      "No panel of the sizes in {.arg size} can hold the {n_included} markers of {.arg include}.",
      i = "Included markers count in a panel's size."
    ))
  }
  if (max(possible) > max_panel_size) {
    abort("{.arg size} must be at most {max_panel_size}.")
  }
  possible
}

# What every shard needs, with the samples of a subject side by side.
search_job <- function(values, y, subject, model, size, top, columns, n_included) {
  groups <- subject_codes(y, subject)
  rows <- if (is.null(subject)) groups else order(groups)
  counts <- choose(length(columns) - n_included, n_included:max(size) - n_included)
  job <- list(
    values = unname(values[rows, columns, drop = FALSE]), classes = as.integer(y)[rows],
    n_classes = nlevels(y), groups = groups[rows], model = model, size = size, top = top,
    n_markers = length(columns), n_included = n_included,
    n_panels = sum(counts[size - n_included + 1L])
  )
  job$panel_work <- classifier_of(model)$search_work(job)
  job$work <- sum(counts) * job$panel_work
  # Every shard prepares the data anew, which must stay a small part of its work.
  shard_work <- max(1, 1e-6 * length(values) * job$n_classes)
  job$n_shards <- min(ceiling(job$work / shard_work), 1e5)
  job
}

# The job as checkpoints of format 1 knew it.
format_1_search <- function(job) {
  names(job)[match(c("panel_work", "work"), names(job))] <- c("panel_seconds", "seconds")
  job
}

check_search_size <- function(job, run) {
  advice <- "Lower {.arg size}, or keep fewer markers: see {.fn screen_markers}."
  if (job$n_panels > max_panels) {
    abort(c(
      "This search is too large to finish.",
      x = "It has {format_count(job$n_panels)} panels.", i = advice
    ))
  }
  what <- paste("Searching", format_count(job$n_panels), "panels")
  plan_job(what, search_seconds(job), run, advice)
}

search_shard <- function(shard, data, threads, so_far) {
  part <- list(index = shard, bounds = rep(Inf, max(data$size)))
  if (!is.null(so_far)) {
    last_kept <- sequence(tabulate(so_far$size)) == data$top
    part$bounds[so_far$size[last_kept]] <- so_far$score[last_kept]
  }
  best <- classifier_of(data$model)$search(data, part, threads)
  best$top <- data$top
  best
}

merge_searches <- function(so_far, result) {
  if (is.null(so_far)) {
    return(result)
  }
  fields <- c("size", "score", "accuracy", "beta")
  both <- Map(c, so_far[fields], result[fields])
  markers <- rbind(so_far$markers, result$markers)
  ranked <- do.call(order, c(list(both$size, both$score), asplit(markers, 2L)))
  kept <- ranked[sequence(tabulate(both$size)) <= result$top]
  merged <- lapply(both, `[`, kept)
  best_scores <- function(part) part$score[match(seq_len(ncol(markers)), part$size)]
  ties_with_best <- function(part) {
    ifelse(part$n_tied > 0 & best_scores(part) == best_scores(merged), part$n_tied, 0)
  }
  c(merged, list(
    markers = markers[kept, , drop = FALSE], top = result$top,
    n_tied = ties_with_best(so_far) + ties_with_best(result)
  ))
}

# Rows of positions in `columns`, padded with zeros, as vectors of rising column numbers.
list_panels <- function(markers, columns) {
  markers <- t(markers)
  panel <- col(markers)[markers > 0L]
  chosen <- columns[markers]
  if (is.unsorted(columns)) chosen <- chosen[order(panel, chosen)]
  by_panel <- structure(panel, levels = character(ncol(markers)), class = "factor")
  unname(split.default(chosen, by_panel))
}

# A search that has no part in the choice of the panel is left until it is read. The fit keeps its
# input as plain data, so that a saved fit holds no code.
search_or_defer <- function(selection, recipe, run) {
  if (!is.null(selection$found)) {
    return(reported_search(selection, recipe, run))
  }
  input <- selection[c("values", "rows", "y", "subject", "size", "reason")]
  input$shortlist <- list(panels = selection$shortlist$panels[1L])
  structure(input, class = "deferred_search")
}

# The search of the candidates, which lists the fit's own panel even if many others score better.
reported_search <- function(selection, recipe, run) {
  found <- selection$found %||% search_candidates(selection, recipe, run)
  chosen <- selection$shortlist$panels[[1L]]
  if (!list(chosen) %in% found$panels) {
    values <- selection$values[selection$rows, , drop = FALSE]
    own <- find_panels(
      values, selection$y, selection$subject, recipe$model, length(chosen), 1L, chosen,
      run_inside(run$threads)
    )
    fields <- c("size", "panels", "score", "accuracy", "beta")
    found[fields] <- Map(append, found[fields], own[fields], sum(found$size <= length(chosen)))
  }
  search <- new_panel_search(found, colnames(selection$values), recipe$model)
  search$panels$chosen <- found$panels %in% list(chosen)
  search
}

new_panel_search <- function(found, markers, model) {
  panels <- list2DF(list(
    size = found$size, markers = lapply(found$panels, function(panel) markers[panel]),
    score = found$score, loocv_accuracy = found$accuracy, beta = found$beta
  ))
  structure(
    list(
      panels = panels, n_panels = found$n_panels, n_tied = found$n_tied, markers = markers,
      model = model, format_version = 1L
    ),
    class = "panel_search"
  )
}

score_class_panels <- function(selection, recipe, run) {
  recipe$ensemble <- alternatives_searched
  found <- search_candidates(selection, recipe, run)
  panels <- new_panel_search(found, colnames(selection$values), recipe$model)$panels
  cbind(panels[c("markers", "size", "score")], figure = panels$loocv_accuracy)
}
