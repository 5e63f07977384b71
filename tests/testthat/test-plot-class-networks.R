test_that("arrows are the coefficients, from regulator to target", {
  fit <- plot_examples$fit
  edges <- drawn(fit)$edges
  edges$class <- fit$networks$classes[edges$panel]
  both <- merge(edges, tidy(fit), by = c("class", "regulator", "target"))
  expect_identical(nrow(both), sum(tidy(fit)$weight != 0))
  expect_identical(both$weight.x, both$weight.y)
  expect_identical(edges$kind == "negative", edges$weight < 0)
})

test_that("only links that pass the test are marked, and they are drawn first", {
  figure <- drawn(plot_examples$fit)
  edges <- figure$edges
  expect_identical(edges$marked, edges$regulator %in% c("A", "B") & edges$target %in% c("A", "B"))
  expect_match(figure$caption, "not causes. 1 link differs")
  samples <- plot_examples$samples
  fewest <- drawn(regulanet(samples$x, samples$y, size = 4, folds = 0), top = 1)
  expect_identical(fewest$edges$marked, rep(TRUE, 4L))
  expect_match(fewest$caption, "^1 of . links")
})

test_that("a mark stands only in the classes between which the link differs", {
  effects <- rep(list(matrix(1, 2L, 2L, dimnames = list(c("A", "B"), c("A", "B")))), 3L)
  names(effects) <- c("x", "y", "z")
  differing <- data.frame(marker_1 = "B", marker_2 = "A", class_1 = "x", class_2 = "z")
  arrow <- cbind(1L, 2L, faint = 0L)
  marked <- vapply(1:3, function(k) class_edges(k, effects, arrow, differing)$marked, TRUE)
  expect_identical(marked, c(TRUE, FALSE, TRUE))
})

test_that("the caption says when no link differs, or none was tested", {
  samples <- plot_examples$samples
  fit <- function(rows) {
    regulanet(samples$x[rows, -2L], samples$y[rows], size = "all", folds = 0, threads = 1)
  }
  figure <- drawn(fit(1:60))
  expect_false(any(figure$edges$marked))
  expect_match(figure$caption, "no difference between classes was found")
  expect_match(drawn(fit(c(1:5, 31:35)))$caption, "too few")
  expect_match(drawn(plot_examples$fit$networks)$caption, "not tested")
})

test_that("only the strongest links stand out, and those that differ", {
  markers <- LETTERS[1:4]
  effect <- matrix(0.01, 4L, 4L, dimnames = list(markers, markers))
  effect[cbind(1:2, 2:3)] <- c(0.8, -0.5)
  differing <- data.frame(marker_1 = "D", marker_2 = "A")
  links <- strongest_links(list(effect), differing, top = 21)
  expect_equal(unname(links[links[, "faint"] == 0L, 1:2]), rbind(c(1, 4), c(1, 2), c(2, 3)))
  expect_identical(nrow(links), 6L)
})

test_that("the network and the pair plot agree on a pair that only the screen found", {
  fit <- plot_examples$fit
  # With the links' own tests unable to find anything, only the screen's finding is left.
  fit$study$values[, "B"] <- with_seed(2L, stats::rnorm(60L))
  expect_gt(min(compare_coefficients(fit)$q_value), 0.05)
  expect_match(caption_of(autoplot(fit, "pair")), "This pair differs")
  figure <- drawn(fit)
  expect_match(figure$caption, "1 link differs")
  expect_setequal(figure$edges$target[figure$edges$marked], c("A", "B"))
})

test_that("roles follow the markers' strengths", {
  effect <- matrix(0, 4L, 4L)
  effect[cbind(2:4, 1L)] <- c(2, -2, 0.1)
  expect_identical(marker_roles(effect), c("dominant", "plain", "plain", "minor"))
  expect_identical(marker_roles(0 * effect), rep("plain", 4L))
})

test_that("one marker, fifty markers, eight classes and zero weights draw", {
  x <- with_seed(1L, matrix(stats::rnorm(4000L), 80L, dimnames = list(NULL, paste0("m", 1:50))))
  one <- fit_class_networks(x[, 1L, drop = FALSE], rep(1:8, 10L))
  expect_identical(vapply(drawn(one)[c("nodes", "edges")], nrow, 1L), c(nodes = 8L, edges = 0L))
  expect_match(geom_data(autoplot(one), "GeomText")$label, "no coefficients")

  fifty <- fit_class_networks(x, rep(1:2, 40L))
  figure <- drawn(fifty)
  expect_identical(tabulate(figure$edges$panel), c(42L, 42L))
  expect_identical(max(abs(figure$edges$weight)), max(abs(tidy(fifty)$weight)))
  expect_match(figure$caption, "21 of 1,225 links.* of the 50 markers")
  expect_identical(nlevels(autoplot(fifty)$data$target), 20L)

  absent <- cbind(a = 1:8, b = c(0, 0, 0, 0, 3, 1, 4, 1))
  zero <- suppressMessages(fit_class_networks(absent, rep(1:2, each = 4L), method = "linear"))
  expect_identical(drawn(zero)$edges$panel, c(2L, 2L))
})

test_that("the heat map has targets in rows and regulators in columns", {
  data <- drawn(plot_examples$fit, "coefficients")$data
  cell <- data[data$class == "ill" & data$target == "B" & data$regulator == "A", ]
  expect_identical(cell$weight, coef(plot_examples$fit)$ill["B", "A"])
  expect_identical(cell$label, sprintf("%.2f", cell$weight))
})

test_that("a crowded ring of long names keeps every name", {
  names <- paste("Apolipoprotein", LETTERS[1:20])
  samples <- rewired_samples(names)
  expect_setequal(drawn(fit_class_networks(samples$x, samples$y))$nodes$name, names)
})
