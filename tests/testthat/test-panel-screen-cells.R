# Scores of cells whose donors differ, of which the first is higher in the treated B cells.
donor_scores <- function(donor, arm) {
  type <- rep_len(c("B", "T"), length(donor))
  x <- noise_matrix(length(donor), 12) + noise_matrix(max(donor), 12)[donor, ] / 4
  x[, 1] <- x[, 1] + 4 * (arm == "treated" & type == "B")
  expression_data(x, data.frame(donor, arm, type))
}

quiet_screen <- function(...) suppressMessages(screen_markers(..., subject = "donor"))

test_that("cells are tested by their subjects' means, paired or not", {
  withr::local_seed(1)
  arm <- rep(c("control", "treated"), each = 120)
  for (n_donors in c(6, 3)) {
    cells <- donor_scores(rep_len(rep(seq_len(n_donors), each = 40), 240), arm)
    means <- rowsum(cells$values, gl(6, 40)) / 40
    tests <- apply(means, 2, function(x) {
      stats::t.test(x[1:3], x[4:6], paired = n_donors == 3, var.equal = TRUE)$p.value
    })
    found <- quiet_screen(cells, "arm")
    expect_equal(found$p_value, unname(tests[found$marker]))
    expect_identical(found$class[found$marker == "m1"], "treated")
  }
})

test_that("a subject with few cells counts for less", {
  means <- rbind(c(0.1, -0.1), c(-0.1, 0.1), c(0, 0), c(0.5, -0.5))
  weights <- mean_weights(means, c(100, 100, 100, 4), c(1, 1), NULL)
  expect_equal(weights, c(100, 100, 100, 4))
  expect_lt(max(mean_weights(10 * means, c(100, 100, 100, 4), c(1, 1), NULL)), 0.2)
})

test_that("`by` screens each type, and counts all the tests", {
  withr::local_seed(2)
  cells <- donor_scores(rep(1:6, each = 80), rep(c("control", "treated"), each = 240))
  found <- quiet_screen(cells, "arm", by = "type")
  expect_identical(subset(found, q_value < 0.05)[1:2], data.frame(type = "B", marker = "m1"))
  expect_identical(found$q_value, stats::p.adjust(found$p_value, "BH"))
  alone <- quiet_screen(cells[cells$samples$type == "T", ], "arm")
  expect_equal(found$p_value[found$type == "T"], alone$p_value)
  expect_refusal(screen_markers(cells, "arm", by = "arm", subject = "donor"), "No group of `by`")
})

test_that("a screen says when ranks cannot reach significance", {
  x <- withr::with_seed(3, noise_matrix(10, 4))
  expect_message(screen_markers(x[1:6, ], gl(2, 3)), "below 0.1")
  expect_message(screen_markers(x, gl(2, 5), subject = rep(1:5, 2)), "below 0.062")
  expect_silent(screen_markers(x[1:8, ], gl(2, 4)))
})

test_that("activities remember their subjects", {
  cells <- withr::with_seed(4, donor_cells(6, 30))
  edges <- data.frame(tf = rep(c("A", "B"), each = 5), target = paste0("g", 1:10))
  activity <- suppressMessages(regulator_activity(edges, cells$values, subject = gl(6, 30)))
  expect_identical(
    screen_markers(activity, gl(2, 90)),
    screen_markers(activity$values, gl(2, 90), subject = gl(6, 30), normalise = "none")
  )
})
