# The one routine that draws networks: panels on a shared layout, with a legend and a caption.

# `roles` is a matrix of nodes by panels, of row names of `node_styles`, and `labels` are what the
# nodes are called in the picture. `edges` is from figure_edges(). `layout` is "ring" or "free".
# `measure` says what the widths show, and `empty` stands in a figure that has no edges.
network_figure <- function(names, panels, edges, layout, caption, measure, roles = "plain",
                           labels = names, empty = "No edges") {
  nodes <- list2DF(list(
    panel = rep(seq_along(panels), each = length(names)), name = rep(names, length(panels)),
    role = rep_len(roles, length(names) * length(panels))
  ))
  structure(
    list(
      names = names, labels = labels, panels = panels, nodes = nodes, edges = edges,
      layout = layout, caption = caption, measure = measure, empty = empty
    ),
    class = "network_figure"
  )
}

most_drawn_edges <- 300L

# `kind` is a row name of edge_styles(). A `marked` edge has a band, and a `faint` one is grey.
figure_edges <- function(panel, regulator, target, weight, directed = TRUE, marked = FALSE,
                         faint = FALSE, kind = c("positive", "negative")[1L + (weight < 0)]) {
  n <- length(regulator)
  list2DF(list(
    panel = rep_len(panel, n), regulator = regulator, target = target, weight = weight,
    kind = kind, directed = rep_len(directed, n), marked = rep_len(marked, n),
    faint = rep_len(faint, n)
  ))
}

edge_styles <- function() {
  data.frame(
    row.names = c(
      "positive", "negative", "gained", "lost", "reversed", "sign_flipped", "stronger", "weaker"
    ),
    colour = unname(palette_colours[
      c("vermilion", "blue", "green", "vermilion", "purple", "black", "blue", "orange")
    ]),
    line = c("solid", "21", "solid", "21", "4111", "11", "51", "2212")
  )
}

node_styles <- data.frame(
  row.names = c("plain", "dominant", "minor", "focus", "regulator", "target"),
  shape = c(21L, 23L, 21L, 23L, 23L, 21L), size = c(1, 1.3, 0.6, 1.3, 1.3, 0.75),
  fill = c("grey85", "grey30", "white", "grey30", "grey30", "white"),
  face = c("plain", "plain", "plain", "bold", "bold", "plain"),
  key = c(NA, "dominant marker", "minor marker", NA, "regulator", "target")
)

# The ggplot of a figure, for a page of so many `inches`.
network_plot <- function(figure, inches) {
  if (length(figure$names) == 0L) {
    return(empty_plot(figure$empty) + ggplot2::labs(caption = figure$caption))
  }
  keys <- network_keys(figure, inches[[1L]])
  footer <- 0.14 * ceiling(sum(nchar(figure$caption)) / (14 * inches[[1L]])) + keys$height
  grid <- panel_grid(figure, inches - c(0.25, footer + 0.3))
  scene <- arrange_nodes(figure, grid$cell)
  nodes <- cbind(figure$nodes, frame_rows(scene$nodes, match(figure$nodes$name, figure$names)))
  nodes$radius <- scene$radius * node_styles[nodes$role, "size"]
  edges <- edge_layers(figure, nodes, scene$line_width)
  framed <- figure$layout == "free" && length(figure$panels) > 1L
  frame <- ggplot2::element_rect(fill = NA, colour = ink[["faint"]])
  if (framed) {
    ends <- paste(figure$edges$panel, c(figure$edges$regulator, figure$edges$target))
    nodes <- nodes[paste(nodes$panel, nodes$name) %in% ends | nodes$role == "focus", ]
  }
  nodes$panel <- in_order(nodes$panel, seq_along(figure$panels))
  new_plot(nodes, x = "x", y = "y") +
    edges +
    ggplot2::geom_point(
      mapping(shape = "role", fill = "role"),
      size = 65 * nodes$radius, colour = ink[["text"]], stroke = 0.4
    ) +
    name_layer(nodes, scene) +
    keys$scales +
    titled_facets(
      ggplot2::facet_wrap, "panel", ncol = grid$n_columns, drop = FALSE, keys = levels(nodes$panel),
      titles = figure$panels, width = 72 * grid$cell[[1L]], height = 24, largest = 10.5
    ) +
    ggplot2::coord_fixed(
      xlim = c(-0.5, 0.5) * grid$cell[[1L]], ylim = c(-0.5, 0.5) * grid$cell[[2L]],
      expand = FALSE, clip = "off"
    ) +
    without(axis_parts) +
    (if (framed) ggplot2::theme(panel.background = frame)) +
    ggplot2::labs(
      subtitle = if (nrow(figure$edges) == 0L) figure$empty, caption = figure$caption
    )
}

# The columns that give the largest panels, side by side where that costs little.
panel_grid <- function(figure, space) {
  n <- length(figure$panels)
  head <- if (any(nzchar(figure$panels))) 0.35 else 0.2
  side <- pmin(space[[1L]] / seq_len(n), space[[2L]] / ceiling(n / seq_len(n)) - head)
  n_rows <- ceiling(n / max(which(side >= max(side) - 0.08 * abs(max(side)))))
  n_columns <- ceiling(n / n_rows)
  cell <- pmax(space / c(n_columns, n_rows) - c(0.08, head), 0.5)
  cell[[2L]] <- min(cell[[2L]], cell[[1L]] * if (figure$layout == "free") 1.9 else 1.15)
  list(cell = cell, n_columns = n_columns)
}

# Edges stop short of their nodes, and the two arrows of a pair run side by side.
edge_layers <- function(figure, nodes, widest) {
  edges <- figure$edges[order(abs(figure$edges$weight)), ]
  ends <- lapply(edges[c("regulator", "target")], function(name) {
    match(name, figure$names) + (edges$panel - 1L) * length(figure$names)
  })
  at <- complex(real = nodes$x, imaginary = nodes$y)
  span <- at[ends$target] - at[ends$regulator]
  two_way <- paste(ends$target, ends$regulator) %in% paste(ends$regulator, ends$target)
  aside <- -0.022i * widest * (two_way & !edges$faint)
  clear <- function(node) pmin(nodes$radius[node] + 0.025 + 0.01 * widest, 0.4 * Mod(span))
  start <- at[ends$regulator] + span / Mod(span) * (aside + clear(ends$regulator))
  end <- at[ends$target] + span / Mod(span) * (aside - clear(ends$target))
  edges$width <- if (is.null(figure$measure)) rep(0.3, nrow(edges)) else abs(edges$weight)
  lines <- function(rows, start, end, mapped = NULL, ...) {
    data <- cbind(edges, x = Re(start), y = Im(start), xend = Re(end), yend = Im(end))[rows, ]
    mapped <- do.call(mapping, as.list(c(xend = "xend", yend = "yend", mapped)))
    if (any(rows)) ggplot2::geom_segment(mapped, data, ...)
  }
  edges$panel <- in_order(edges$panel, seq_along(figure$panels))
  styled <- c(colour = "kind", linewidth = "width")
  # Weak networks keep thin lines, rather than having their noise enlarged.
  limit <- max(edges$width, 0.4)
  list(
    lines(
      edges$marked, at[ends$regulator], at[ends$target],
      colour = ink[["mark"]], linewidth = 2 + 2.4 * widest
    ),
    lines(edges$faint, start, end, colour = ink[["faint"]], linewidth = 0.25),
    lines(!edges$faint, start, end, c(styled, linetype = "kind")),
    # Apart from the lines, since dashes would break up the heads.
    lines(
      edges$directed & !edges$faint, end - span / Mod(span) * 0.01, end, styled,
      linejoin = "mitre", show.legend = FALSE,
      arrow = grid::arrow(22, grid::unit(0.17 + 0.125 * widest, "lines"), type = "closed")
    ),
    ggplot2::scale_linewidth_continuous(
      paste0(figure$measure, ":"),
      range = c(0.15, widest), limits = c(0, limit),
      breaks = signif(limit * c(0.25, 0.7), 1L),
      labels = as.character,
      guide = if (is.null(figure$measure)) "none" else ggplot2::guide_legend(order = 2L)
    )
  )
}

# The legend's `scales`, for only what the picture holds, and its `height` in inches.
network_keys <- function(figure, width) {
  kinds <- intersect(rownames(edge_styles()), figure$edges$kind[!figure$edges$faint])
  roles <- intersect(rownames(node_styles)[!is.na(node_styles$key)], figure$nodes$role)
  labels <- c(change_label(kinds), node_styles[roles, "key"], figure$measure, "0.1", "0.5")
  one_row <- sum(0.056 * nchar(labels) + 0.42) < width
  kind_scales <- legend_scales(
    list(colour = edge_styles()$colour, linetype = edge_styles()$line), rownames(edge_styles()),
    kinds, change_label(kinds), nrow = 1L, order = 1L, override = list(linewidth = 0.7)
  )
  role_scales <- legend_scales(
    node_styles[c("shape", "fill")], rownames(node_styles), roles, node_styles[roles, "key"],
    nrow = 1L, order = 3L, override = list(size = 2.6 * node_styles[roles, "size"])
  )
  list(height = if (one_row) 0.3 else 0.65, scales = list(
    kind_scales, role_scales,
    ggplot2::theme(
      legend.box = if (one_row) "horizontal" else "vertical",
      legend.margin = ggplot2::margin(0, 0.4, 0, 0.4, "lines"),
      legend.spacing.y = grid::unit(0, "pt"), legend.spacing.x = grid::unit(0.2, "lines"),
      legend.key.height = grid::unit(0.9, "lines"), legend.box.spacing = grid::unit(4, "pt"),
      legend.title = ggplot2::element_text(size = ggplot2::rel(0.8))
    )
  ))
}

change_label <- function(kind) {
  chartr("_", " ", kind)
}
