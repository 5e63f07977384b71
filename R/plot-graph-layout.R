# Where a network figure's nodes and their names go. Places are complex numbers, in inches from the
# middle of a panel.

most_level_labels <- 14L

# For a panel of size `cell`: the `nodes`, with each one's place, `label` and the direction that it
# `faces`; their `radius`; the names' `text_size` in points; and the widest `line_width`.
arrange_nodes <- function(figure, cell) {
  n <- length(figure$names)
  ring <- figure$layout == "ring"
  radial <- ring && n > most_level_labels
  ends <- match(rbind(figure$edges$regulator, figure$edges$target), figure$names)
  graph <- igraph::simplify(igraph::make_graph(ends, n = n, directed = FALSE))
  shape <- if (ring) ring_places(n) else free_places(graph, 0.9 * cell[[1L]] / cell[[2L]])
  spacing <- neighbour_distance(stretched(shape, cell * if (ring) 0.28 else 0.44, ring))
  radius <- min(0.085, min(cell) / 30, spacing / if (ring) 4 else 7)
  box <- if (radial) c(0.24 * min(cell), spacing) else c(0.28 * cell[[1L]], 0.6 * spacing)
  if (!ring) box[[1L]] <- min(box[[1L]], 2.4 * spacing)
  # Smaller type reads better than a broken word.
  unbroken <- 72 * box[[1L]] / (0.6 * min(widest_line(figure$labels), 14L))
  uncrowded <- if (!ring) 110 * spacing / stats::median(nchar(figure$labels, "width"))
  largest <- max(min(9.5, 4 + 18 * box[[2L]], unbroken - 0.01, uncrowded), 4)
  names <- fit_names(figure$labels, 72 * box[[1L]], 72 * box[[2L]], largest)
  label <- names$wrap(figure$labels)
  extent <- text_extent(label, names$size)
  # ggrepel can move a long name above its node, so only a large ring leaves room for all of it.
  widest <- max(extent[, 1L])
  beside <- if (ring && n > 4L) widest else max(0.6 * widest, min(widest, 0.075 * cell[[1L]]))
  margin <- 2 * radius + c(beside, max(extent[, 2L - radial]))
  at <- stretched(shape, pmax(cell / 2 - margin, 0.1 * cell), ring)
  crowding <- sqrt(max(sum(!figure$edges$faint) / length(figure$panels) / 30, 1))
  # A small ring has no margin at its sides, so its names stand above and below.
  faces <- if (!ring) widest_gaps(at, graph) else Arg(if (n > 4L) shape else 1i * Im(shape))
  list(
    nodes = data.frame(x = Re(at), y = Im(at), label, faces),
    radius = radius, text_size = names$size, radial = radial,
    line_width = max(min(1.3, 0.45 * min(cell), if (!ring) 2.5 * spacing) / crowding, 0.5)
  )
}

# Fills a box that reaches `room` from the middle, without distorting much or looking empty.
stretched <- function(shape, room, ring) {
  scale <- room / pmax(c(max(abs(Re(shape))), max(abs(Im(shape)))), 1e-9)
  scale <- pmin(scale, min(scale) * if (ring) 1.2 else 1.7, if (ring) 2.5 else 1.8)
  complex(real = Re(shape) * scale[[1L]], imaginary = Im(shape) * scale[[2L]])
}

neighbour_distance <- function(at) {
  apart <- Mod(outer(at, at, `-`))
  stats::median(apply(replace(apart, row(apart) == col(apart), 2), 1L, min))
}

# Each label's width and height in inches, roughly, since no device need be open.
text_extent <- function(labels, size) {
  size / 72 * cbind(0.6 * unname(vapply(labels, widest_line, 1)), 1.05 * count_lines(labels))
}

# Clockwise from the top, with no node at the far left or right, where a name needs most room.
ring_places <- function(n) {
  if (n <= 2L) {
    return(list(1e-12i, c(-1, 1) + 0.4i)[[n]])
  }
  1i * exp(-2i * pi * (seq_len(n) - if (n %% 4L == 0L) 1.5 else 1) / n)
}

# The connected parts in rows, largest first. igraph's layout_components() leaves half of the page
# empty, and one layout of all the parts runs their names together.
free_places <- function(graph, aspect) {
  parts <- igraph::groups(igraph::components(graph))
  parts <- parts[order(-lengths(parts))]
  places <- lapply(parts, function(part) part_places(igraph::induced_subgraph(graph, part), aspect))
  sizes <- vapply(places, extent_of, 0i) + (1.5 + 0.85i)
  widths <- max(Re(sizes)) + seq(0, 1, by = 0.02)^2 * sum(Re(sizes))
  packings <- lapply(widths, pack_rows, sizes = sizes)
  extents <- vapply(packings, function(at) extent_of(c(at - sizes / 2, at + sizes / 2)), 0i)
  best <- packings[[which.min(pmax(Re(extents) / aspect, Im(extents)))]]
  centred(unlist(Map(`+`, places, best), use.names = FALSE)[order(unlist(parts))])
}

# With edges about one long, and the longer side along the page's. A chain is level, with longer
# edges to fit its names.
part_places <- function(graph, aspect) {
  degree <- igraph::degree(graph)
  is_star <- sum(degree > 1L) <= 1L
  xy <- if (is_star) igraph::layout_as_star(graph, which.max(degree)) else spring_layout(graph)
  at <- complex(real = xy[, 1L], imaginary = xy[, 2L])
  # Genes with the same partners get almost the same place, and are pushed apart.
  for (step in seq_len(30L)) {
    apart <- outer(at, at, `-`)
    at <- at + rowSums(apart / pmax(Mod(apart), 1e-9) * pmax(0.75 - Mod(apart), 0)) / 4
  }
  # A star is turned by half a spoke, to keep its names from those of the rows above and below.
  turn <- if (is_star) 1i * exp(1i * pi / max(degree)) else if (aspect < 0.7) 1i else 1
  centred(at * if (max(degree) <= 2L) 1.3 else turn)
}

# Kamada and Kawai's. Edges are longer between busy nodes, which need the room, and distances are
# capped, or one long tail would squeeze all the rest.
spring_layout <- function(graph) {
  degree <- igraph::degree(graph)
  ends <- igraph::as_edgelist(graph)
  lengths <- outer(degree, degree)[ends]^0.2
  apart <- igraph::distances(graph, weights = lengths)
  apart <- pmin(apart, (1 + 0.4 * sqrt(length(degree))) * mean(lengths))
  springs <- igraph::graph_from_adjacency_matrix(apart, "upper", weighted = TRUE)
  xy <- stats::prcomp(igraph::layout_with_kk(springs, igraph::layout_with_fr(graph)))$x
  xy / stats::median(as.matrix(stats::dist(xy))[ends])
}

extent_of <- function(at) {
  complex(real = diff(range(Re(at))), imaginary = diff(range(Im(at))))
}

centred <- function(at) {
  at - complex(real = mean(range(Re(at))), imaginary = mean(range(Im(at))))
}

# The centres of boxes of `sizes`, in centred rows of at most `width`.
pack_rows <- function(width, sizes) {
  if (length(sizes) == 0L) {
    return(complex())
  }
  row <- sizes[cumsum(Re(sizes)) <= width]
  across <- cumsum(Re(row)) - Re(row) / 2 - sum(Re(row)) / 2
  c(across, pack_rows(width, sizes[-seq_along(row)]) - 0.5i * max(Im(row))) - 0.5i * max(Im(row))
}

# ggrepel does not see edges, so each name starts in the widest gap between its node's, or above.
widest_gaps <- function(at, graph) {
  vapply(seq_along(at), function(node) {
    angles <- sort(Arg(at[as.integer(igraph::neighbors(graph, node))] - at[[node]]))
    gaps <- diff(c(angles, angles[1L] + 2 * pi))
    middles <- angles + gaps / 2
    if (all(abs(sin(angles)) < 0.1)) pi / 2 else middles[[which.max(gaps + 0.1 * sin(middles)^2)]]
  }, 0)
}

# ggrepel moves level names apart. Those of a crowded ring are spokes, which cannot meet.
name_layer <- function(nodes, scene) {
  nodes$face <- node_styles[nodes$role, "face"]
  if (mean(nodes$face == "bold") > 0.4) nodes$face <- "plain"
  text <- mapping(label = "label", fontface = "face")
  size <- scene$text_size / ggplot2::.pt
  reach <- nodes$radius + 0.05 + text_extent(nodes$label, scene$text_size) / 2 * !scene$radial
  # Further along a diagonal, where a level name has its corner.
  lean <- cbind(cos(nodes$faces), sin(nodes$faces)) * if (scene$radial) 1 else 1.25
  nudge <- pmin(pmax(lean, -1), 1) * reach
  if (scene$radial) {
    return(ggplot2::geom_text(
      text, nodes,
      size = size, nudge_x = nudge[, 1L], nudge_y = nudge[, 2L], lineheight = 0.9,
      angle = (nodes$faces * 180 / pi + 90) %% 180 - 90, hjust = 1 * (lean[, 1L] < 1e-9),
      colour = ink[["text"]]
    ))
  }
  repelled_names(
    text, nodes,
    size = size, nudge_x = nudge[, 1L], nudge_y = nudge[, 2L], point.size = 50 * nodes$radius
  )
}
