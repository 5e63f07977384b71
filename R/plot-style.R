# The palette, the theme, and the scales and layers that the plots share.

# Okabe and Ito's colours, with grey for the yellow that is faint on white.
palette_colours <- c(
  blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", purple = "#CC79A7",
  orange = "#E69F00", sky = "#56B4E9", black = "#000000", grey = "#999999"
)

ink <- c(
  text = "grey10", note = "grey30", guide = "grey55", faint = "grey80", fill = "grey92",
  mark = "#F7F0A0"
)

base_size <- 11

# The most names that one axis or ring can hold.
most_named <- 60L

group_colours <- function(n) {
  if (n > length(palette_colours)) {
    return(grDevices::hcl.colors(n, "viridis"))
  }
  unname(palette_colours[seq_len(n)])
}

# Aesthetics from strings that name columns.
mapping <- function(...) {
  ggplot2::aes(!!!rlang::syms(list(...)))
}

# A ggplot of `data` in the package's theme.
new_plot <- function(data, ...) {
  ggplot2::ggplot(data, mapping(...)) +
    ggplot2::theme_bw(base_size = base_size) +
    without("panel.grid.minor", "strip.background") +
    ggplot2::theme(
      axis.text = ggplot2::element_text(colour = ink[["text"]]),
      panel.grid.major = ggplot2::element_line(colour = ink[["fill"]], linewidth = 0.3),
      strip.text = ggplot2::element_text(face = "bold", colour = ink[["text"]]),
      strip.clip = "off", legend.position = "bottom",
      # Centred, since a square plot is narrower than the page that its titles are wrapped to.
      plot.title = ggplot2::element_text(face = "bold", hjust = 0.5),
      plot.subtitle = ggplot2::element_text(hjust = 0.5),
      plot.caption = ggplot2::element_text(
        hjust = 0.5, colour = ink[["note"]], lineheight = 1, margin = ggplot2::margin(8)
      ),
      plot.title.position = "plot", plot.caption.position = "plot",
      # In units that follow a zoom.
      plot.margin = ggplot2::margin(0.5, 1, 0.5, 0.5, "char")
    )
}

# A plot with a row for each name in `data[[y]]`, from the top down.
row_plot <- function(data, y, ...) {
  new_plot(data, y = y, ...) +
    name_axis("y", unique(as.character(data[[y]]))) +
    without("panel.grid.major.y", "axis.title.y")
}

empty_plot <- function(message) {
  new_plot(data.frame(x = 0, y = 0, label = message), x = "x", y = "y", label = "label") +
    ggplot2::geom_text(colour = ink[["note"]]) +
    without(axis_parts)
}

# Leaves these elements out of the theme.
without <- function(...) {
  do.call(ggplot2::theme, rlang::rep_named(c(...), list(ggplot2::element_blank())))
}

axis_parts <- c("axis.text", "axis.title", "axis.ticks", "panel.grid.major", "panel.border")

# Names that ggrepel places as the plot is drawn. It stops after so many steps, not seconds, so the
# picture is the same on a busy machine.
repelled_names <- function(...) {
  layer <- ggrepel::geom_text_repel(
    ...,
    colour = ink[["text"]], bg.colour = "white", bg.r = 0.12, lineheight = 0.9,
    box.padding = 0.08, min.segment.length = 0.8, segment.colour = ink[["guide"]],
    segment.size = 0.25, max.overlaps = Inf, max.time = Inf, max.iter = 2000L, show.legend = FALSE
  )
  # ggrepel takes random numbers when the grob is drawn. Its own `seed` depends on RNGkind(), and
  # leaves a random state in a session that had none.
  geom <- layer$geom
  layer$geom <- ggplot2::ggproto(NULL, geom, draw_layer = function(...) {
    lapply(geom$draw_layer(...), function(names) {
      grid::recordGrob(
        with_seed(1L, grid::grid.draw(names, recording = FALSE)),
        list(names = names, with_seed = with_seed)
      )
    })
  })
  layer
}

in_order <- function(values, levels = unique(values)) {
  factor(values, levels)
}

# Scales with one legend, made by `...`. `values` gives each aesthetic's for all the `groups`, and
# the legend has the `labels` of those that are `shown`.
legend_scales <- function(values, groups, shown, labels, ..., override = list()) {
  lapply(names(values), function(aesthetic) {
    # ggplot2 warns if two of the guides that it merges override the same thing.
    guide <- ggplot2::guide_legend(..., override.aes = override[aesthetic == names(values)[[1L]]])
    ggplot2::scale_discrete_manual(
      aesthetic,
      name = NULL, values = stats::setNames(rep_len(values[[aesthetic]], length(groups)), groups),
      breaks = shown, labels = labels, guide = if (length(shown) > 0L) guide else "none"
    )
  })
}

# The scales of the aesthetics `by`, with one legend that fits the page. A group keeps its colour
# when others are absent.
group_scales <- function(groups, by = c("colour", "shape"), labels = groups,
                         colours = group_colours(length(groups))) {
  labels <- wrap_text(labels, if (length(groups) > 4L) 34L else 32L)
  n_rows <- ceiling(length(groups) / max(86L %/% (widest_line(labels) + 7L), 1L))
  values <- list(colour = colours, fill = colours, shape = c(16L, 17L, 15L, 18L, 1L, 2L, 0L, 8L))
  legible <- list(size = 2.4, alpha = 1)
  legend_scales(values[by], groups, groups, labels, nrow = n_rows, byrow = TRUE, override = legible)
}

sign_fill <- function(name, limit) {
  round_limit <- max(Filter(function(value) value <= limit, pretty(c(0, limit))))
  ggplot2::scale_fill_gradient2(
    name = name, low = palette_colours[["blue"]], high = palette_colours[["vermilion"]],
    limits = c(-limit, limit), na.value = ink[["guide"]],
    breaks = -1:1 * round_limit, guide = ggplot2::guide_colourbar(title.vjust = 0.8)
  )
}

# Tiles in a panel with `sides` of so many points, which show `data$label` where there is room.
# The columns and the rows have the same `names`.
heat_map <- function(data, names, sides, ...) {
  cell <- sides / length(names)
  label <- c(0.64 * widest_line(data$label), 1.3 * max(count_lines(data$label)))
  size <- min(cell / label, 11)
  new_plot(data, ..., label = "label") +
    ggplot2::geom_tile(colour = if (cell[[1L]] > 8) "white" else NA) +
    (if (size >= 6) ggplot2::geom_text(size = size / ggplot2::.pt)) +
    name_axis("x", names, along = sides[[1L]], across = 80) +
    name_axis("y", names, along = sides[[2L]], across = 110) +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::theme(aspect.ratio = if (sides[[1L]] == sides[[2L]]) 1) +
    without("panel.grid.major", "axis.ticks")
}

# An axis of names, with `along` points for them all and `across` for each. On the x axis they
# stand upright unless they fit level. `keys` stand for them in the data, where names can repeat.
name_axis <- function(axis, names, along = 350, across = 150, keys = names) {
  fitted <- fit_names(names, across, along / length(names))
  labels <- fitted$wrap(names)
  text <- ggplot2::element_text(size = ggplot2::rel(fitted$size / (0.8 * base_size)))
  if (axis == "y") {
    scale <- ggplot2::scale_y_discrete(labels = rev(labels), limits = rev(keys))
    return(list(scale, ggplot2::theme(axis.text.y = text)))
  }
  upright <- max(nchar(names, "width")) * 5.8 > along / length(names)
  guide <- ggplot2::guide_axis(angle = if (upright) 90)
  scale <- ggplot2::scale_x_discrete(labels = labels, limits = keys, guide = guide)
  list(scale, ggplot2::theme(axis.text.x = text))
}

# `facet(...)`, whose panels `keys` have `titles` that fit a strip of so many points.
titled_facets <- function(facet, ..., titles, width, height = 30, largest = 9.5, keys = titles) {
  fitted <- fit_names(titles, width, height, largest)
  list(
    facet(..., labeller = ggplot2::as_labeller(stats::setNames(fitted$wrap(titles), keys))),
    ggplot2::theme(strip.text = ggplot2::element_text(size = ggplot2::rel(fitted$size / base_size)))
  )
}

facet_columns <- function(n) {
  if (n <= 3L) n else ceiling(sqrt(n))
}

# A panel for each level of the factor `data[[column]]`, titled with its name.
name_facets <- function(data, column, scales = "fixed", n_columns = NULL) {
  titles <- levels(data[[column]])
  n_columns <- n_columns %||% facet_columns(length(titles))
  titled_facets(
    ggplot2::facet_wrap, column, ncol = n_columns, scales = scales,
    titles = titles, width = 320 / n_columns - if (scales == "fixed") 0 else 12
  )
}

guide_line <- function(geom, ...) {
  geom(..., colour = ink[["guide"]], linetype = "dashed", linewidth = 0.4)
}

# Both axes from 0 to 1, as a square.
unit_square <- function() {
  ggplot2::coord_fixed(xlim = c(0, 1), ylim = c(0, 1))
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  breaks[breaks == round(breaks)]
}

# Smaller and fainter as they crowd.
sample_points <- function(n, ...) {
  size <- min(max(25 / sqrt(n), 0.6), 2)
  ggplot2::geom_point(..., size = size, alpha = if (n > 200) 0.65 else 0.85)
}
