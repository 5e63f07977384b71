# The classes' networks of a fit.

most_ring_markers <- 20L
wiring_fdr <- 0.05

# A link under this share of the strongest is drawn faint.
faint_link_share <- 0.4

class_network_figure <- function(x, ..., top = 21) {
  top <- check_count(top, min = 1, max = most_drawn_edges)
  networks <- networks_of(x)
  markers <- networks$panel
  effects <- coef(x)
  wiring <- wiring_findings(x)
  differing <- wiring$pairs[wiring$pairs$in_panel, ]
  links <- strongest_links(effects, differing, top)
  ring <- length(markers) <= most_ring_markers
  shown <- if (ring) seq_along(markers) else sort(unique(c(links[, 1:2])))
  arrows <- rbind(links, links[, c(2:1, 3L)])
  edges <- lapply(seq_along(effects), class_edges, effects, arrows, differing)
  n_links <- sum(link_strengths(effects) > 0)
  rule <- if (nrow(differing) > 0L) "those that differ, then the strongest" else "the strongest"
  network_figure(
    markers[shown],
    panels = sprintf("%s (n = %d)", networks$classes, networks$counts),
    edges = do.call(rbind, edges), layout = if (ring) "ring" else "free", measure = "coefficient",
    roles = c(vapply(effects, function(a) marker_roles(a)[shown], character(length(shown)))),
    labels = shown_names(x, markers[shown]),
    empty = if (length(markers) == 1L) "One marker has no links" else "No links",
    caption = sentences(
      describe_shown("%s of %s links are drawn: %s.", nrow(links), n_links, rule),
      describe_shown("They join %s of the %s markers.", length(shown), length(markers)),
      if (any(links[, "faint"] == 1L)) "Weak links are grey.",
      if (length(markers) > 1L) describe_wiring(networks, wiring), describe_filled(x)
    )
  )
}

# All that a fit found about differences of wiring, so that no two plots can disagree. `pairs` come
# from the screen, which compares all classes at once and so names none, and from the `tests` of the
# panel's links, which are NULL without samples or links. Pairs in the panel are first.
wiring_findings <- function(fit) {
  has_samples <- inherits(fit, "regulanet")
  tests <- if (has_samples && length(fit$panel) > 1L) compare_coefficients(fit)
  screen <- if (has_samples) fit$screen[!is.na(fit$screen$partner), ]
  tested <- tests[which(tests$q_value <= wiring_fdr), ]
  unnamed <- rep(NA_character_, NROW(screen))
  pairs <- data.frame(
    marker_1 = as.character(c(screen$marker, tested$marker_1)),
    marker_2 = as.character(c(screen$partner, tested$marker_2)),
    class_1 = c(unnamed, tested$class_1), class_2 = c(unnamed, tested$class_2)
  )
  pairs$in_panel <- pairs$marker_1 %in% fit[["panel"]] & pairs$marker_2 %in% fit[["panel"]]
  list(pairs = frame_rows(pairs, order(!pairs$in_panel)), tests = tests)
}

# For each of index_pairs(), its largest coefficient in any class and direction.
link_strengths <- function(effects) {
  largest <- Reduce(pmax, lapply(effects, abs))
  pmax(largest, t(largest))[upper.tri(largest)]
}

# The two markers' numbers, and whether the link is `faint`: those that differ are not, nor are the
# strongest, up to one for each marker. Every class shows the same links, or one would look lost.
strongest_links <- function(effects, differing, top) {
  markers <- colnames(effects[[1L]])
  links <- index_pairs(length(markers))
  strength <- link_strengths(effects)
  differs <- is_listed_link(links, markers, differing)
  weak <- strength < faint_link_share * max(strength, 0) | rank(-strength) > length(markers)
  best <- utils::head(order(!differs, -strength), top)
  cbind(links, faint = weak & !differs)[best[strength[best] > 0], , drop = FALSE]
}

is_listed_link <- function(links, markers, tests) {
  n <- length(markers)
  listed <- pair_key(match(tests$marker_1, markers), match(tests$marker_2, markers), n)
  pair_key(links[, 1L], links[, 2L], n) %in% listed
}

# `arrows` has the numbers of the target and the regulator, and whether the link is faint.
class_edges <- function(class, effects, arrows, differing) {
  effect <- effects[[class]]
  named <- c(names(effects)[[class]], NA)
  markers <- colnames(effect)
  weight <- effect[arrows[, 1:2, drop = FALSE]]
  arrows <- unname(arrows[weight != 0, , drop = FALSE])
  own <- differing[differing$class_1 %in% named | differing$class_2 %in% named, ]
  figure_edges(
    class, markers[arrows[, 2L]], markers[arrows[, 1L]], weight[weight != 0],
    marked = is_listed_link(arrows, markers, own), faint = arrows[, 3L] == 1L
  )
}

marker_strengths <- function(effect) {
  rowSums(abs(effect)) + colSums(abs(effect))
}

marker_roles <- function(effect) {
  strength <- marker_strengths(effect)
  typical <- mean(strength)
  c("minor", "plain", "dominant")[1L + (strength >= 0.75 * typical) + (strength > 1.25 * typical)]
}

describe_wiring <- function(networks, wiring) {
  links <- index_pairs(length(networks$panel))
  n_differing <- sum(is_listed_link(links, networks$panel, wiring$pairs))
  untested <- is.na(wiring$tests$q_value)
  sentences(
    "Arrows are regression coefficients, not causes.",
    if (n_differing > 0L) {
      differ <- cli::pluralize("{n_differing} link{?s} differ{?s/}")
      sprintf("%s between classes at FDR %g (yellow).", differ, wiring_fdr)
    } else if (is.null(wiring$tests)) {
      "Differences between the classes are not tested here."
    } else if (all(untested)) {
      "These samples are too few, or too alike, to test whether any link differs."
    } else {
      sprintf("Among these markers, no difference between classes was found at FDR %g.", wiring_fdr)
    },
    if (!all(wiring$pairs$in_panel)) "A pair that is not in the panel does differ.",
    if (any(untested) && !all(untested)) "Some links could not be tested.",
    classifier_of(networks)$caption
  )
}

coefficient_plot <- function(x, ..., top = 20) {
  top <- check_count(top, min = 2, max = most_named)
  effects <- coef(x)
  n_markers <- nrow(effects[[1L]])
  if (n_markers == 1L) {
    return(empty_plot("One marker has no coefficients"))
  }
  shown <- sort(utils::head(order(-Reduce(`+`, lapply(effects, marker_strengths))), top))
  markers <- shown_names(x, colnames(effects[[1L]])[shown])
  data <- expand.grid(target = markers, regulator = markers, class = names(effects))
  data$weight <- unlist(lapply(effects, `[`, shown, shown), use.names = FALSE)
  data <- frame_rows(data, data$target != data$regulator)
  data$label <- two_decimals(data$weight)
  n_columns <- facet_columns(length(effects))
  n_rows <- ceiling(length(effects) / n_columns)
  # The points that each panel gets, after the names and titles. One row has room for squares.
  margin <- min(5 * widest_line(markers), 80)
  sides <- c((440 - margin) / n_columns, (300 - margin) / n_rows - 22)
  if (n_rows == 1L) sides[] <- min(sides)
  heat_map(data, markers, sides, x = "regulator", y = "target", fill = "weight") +
    name_facets(data, "class") +
    sign_fill("Coefficient", max(abs(data$weight), 1e-3)) +
    ggplot2::labs(x = "Regulator", y = "Target", caption = sentences(
      describe_shown("The %s strongest of %s markers are shown.", top, n_markers),
      "These are regression coefficients, not causes. The colours are no test of a difference",
      "between the classes.", describe_filled(x)
    ))
}
