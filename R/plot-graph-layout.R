# Where a network figure's nodes and their names go. Places are complex numbers, in inches from the
# middle of a panel.

most_level_labels <- 14L

# For a panel of size `cell`: the `nodes`, with each one's place, `label` and the direction that it
# `faces`; their `radius`; the names' `text_size` in points; and the widest `line_width`.
arrange_nodes <- function(figure, cell) {
  n <- length(figure$names)
  ring <- figure$layout == "ring"
  radial <- ring && n > most_level_labels
  links <- vapply(figure$edges[c("regulator", "target")], match, figure$edges$panel, figure$names)
  dim(links) <- c(nrow(figure$edges), 2L)
  shape <- if (ring) ring_places(n) else free_places(n, links, 0.9 * cell[[1L]] / cell[[2L]])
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
  beside <- if (ring && n > 4L) 1 else 0.6
  margin <- 2 * radius + c(beside * max(extent[, 1L]), max(extent[, 2L - radial]))
  at <- stretched(shape, pmax(cell / 2 - margin, 0.1 * cell), ring)
  crowding <- sqrt(max(sum(!figure$edges$faint) / length(figure$panels) / 30, 1))
  list(
    nodes = data.frame(
      x = Re(at), y = Im(at), label, faces = if (ring) Arg(shape) else widest_gaps(at, links)
    ),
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

# Each connected part gets igraph's Kamada-Kawai layout, and the parts are set in rows, largest
# first. igraph's own layout_components() leaves half of the page empty.
free_places <- function(n, links, aspect) {
  graph <- igraph::simplify(igraph::make_graph(c(t(links)), n = n, directed = FALSE))
  parts <- split(seq_len(n), igraph::components(graph)$membership)
  parts <- parts[order(-lengths(parts))]
  graphs <- lapply(parts, igraph::induced_subgraph, graph = graph)
  places <- lapply(graphs, part_places, upright = aspect < 0.7)
  sizes <- vapply(places, extent_of, 0i) + (1.5 + 0.85i)
  widths <- max(Re(sizes)) + seq(0, 1, by = 0.02)^2 * sum(Re(sizes))
  packings <- lapply(widths, pack_rows, sizes = sizes)
  extents <- vapply(packings, function(at) extent_of(c(at - sizes / 2, at + sizes / 2)), 0i)
  best <- packings[[which.min(pmax(Re(extents) / aspect, Im(extents)))]]
  centred(unlist(Map(`+`, places, best), use.names = FALSE)[order(unlist(parts))])
}

# With edges about one long, and the longer side along the page's. A chain is level, with longer
# edges to fit its names. A hub's edges are longer too, to make room for a fan of its leaves.
part_places <- function(graph, upright) {
  degree <- igraph::degree(graph)
  if (length(degree) <= 2L) {
    return(centred(1.3 * seq_along(degree) + 0i))
  }
  ends <- igraph::as_edgelist(graph, names = FALSE)
  ends <- rbind(ends, ends[, 2:1])
  to_leaf <- degree[ends[, 2L]] == 1L
  is_hub <- tabulate(ends[to_leaf, 1L], length(degree)) >= 3L
  inner <- !to_leaf & degree[ends[, 1L]] > 1L
  lengths <- 1 + 0.8 * inner * (is_hub[ends[, 1L]] + is_hub[ends[, 2L]])
  xy <- stats::prcomp(igraph::layout_with_kk(
    graph,
    coords = igraph::layout_with_fr(graph), weights = utils::head(lengths, igraph::ecount(graph))
  ))$x
  at <- complex(real = xy[, 1L], imaginary = xy[, 2L])
  at <- at / stats::median(Mod(at[ends[, 1L]] - at[ends[, 2L]]) / lengths)
  # Genes with the same partners get the same place, and are pushed apart.
  for (step in seq_len(30L)) {
    apart <- outer(at, at, `-`)
    at <- at + rowSums(apart / pmax(Mod(apart), 1e-9) * pmax(0.85 - Mod(apart), 0)) / 4
  }
  for (hub in which(is_hub)) {
    leaves <- ends[ends[, 1L] == hub & to_leaf, 2L]
    open <- which(clearances(at[ends[ends[, 1L] == hub & !to_leaf, 2L]] - at[[hub]]) > 0.6)
    spokes <- compass[open[ceiling((seq_along(leaves) - 0.5) * length(open) / length(leaves))]]
    if (length(open) >= length(leaves)) at[leaves] <- at[[hub]] + spokes
  }
  centred(at * if (max(degree) == 2L && any(to_leaf)) 1.3 else if (upright) 1i else 1)
}

compass <- exp(2i * pi * (30:149) / 120)

# For each point of the compass, the angle to the nearest of these directions.
clearances <- function(directions) {
  apply(cbind(abs(Arg(outer(compass, directions, `/`))), pi), 1L, min)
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

# For each node, the direction that is furthest from its edges. Above or below is best for a
# level name, except in a hub's fan, where outwards is.
widest_gaps <- function(at, links) {
  vapply(seq_along(at), function(node) {
    partners <- c(links[links[, 1L] == node, 2L], links[links[, 2L] == node, 1L])
    clear <- clearances(at[partners] - at[[node]])
    in_fan <- sum(links %in% partners) > 2L * length(partners)
    Arg(compass[[which.max(pmin(clear, 1.3) + 0.1 * (abs(Im(compass)) + in_fan * clear))]])
  }, 0)
}

# Around a ring the names stand outside it. Elsewhere ggrepel moves them apart.
name_layer <- function(figure, nodes, scene, zoom) {
  facing <- exp(1i * nodes$faces)
  nodes$face <- node_styles[nodes$role, "face"]
  if (mean(nodes$face == "bold") > 0.4) nodes$face <- "plain"
  size <- scene$text_size / ggplot2::.pt
  if (figure$layout == "free") {
    half <- text_extent(nodes$label, scene$text_size) / 2
    return(repelled_names(
      mapping(label = "label", fontface = "face"), nodes,
      size = size, point.size = 50 * zoom * nodes$radius,
      nudge_x = Re(facing) * (nodes$radius + 0.04 + half[, 1L]),
      nudge_y = Im(facing) * (nodes$radius + 0.05 + half[, 2L])
    ))
  }
  nodes$x <- nodes$x + Re(facing) * (1.6 * scene$radius + 0.04)
  nodes$y <- nodes$y + Im(facing) * (1.6 * scene$radius + 0.04)
  level <- function(lean) (1 - pmin(pmax(lean, -1), 1)) / 2
  setting <- if (scene$radial) {
    list(angle = (nodes$faces * 180 / pi + 90) %% 180 - 90, hjust = 1 * (Re(facing) < 1e-9))
  } else {
    list(hjust = level(3 * Re(facing) * (length(figure$names) > 4L)), vjust = level(2 * Im(facing)))
  }
  rlang::inject(ggplot2::geom_text(
    mapping(label = "label", fontface = "face"), nodes,
    size = size, lineheight = 0.9, colour = ink[["text"]], !!!setting
  ))
}
