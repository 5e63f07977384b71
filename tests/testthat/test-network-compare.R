compare <- function(data, ..., threads = 1) {
  suppressMessages(compare_networks(data$values, data$y, ..., threads = threads))
}

pair_names <- function(changes) {
  paste(pmin(changes$regulator, changes$target), pmax(changes$regulator, changes$target))
}

# The rows of the first `n` planted pairs, in order.
planted <- function(comparison, n) {
  changes <- as.data.frame(comparison)
  wanted <- list(regulator = paste0("g", 2 * seq_len(n) - 1), target = paste0("g", 2 * seq_len(n)))
  changes[match(pair_names(wanted), pair_names(changes)), ]
}

n_changed <- function(comparison) {
  sum(comparison$changes$change != "unchanged")
}

test_that("weights, statistics, p and q equal the literal test", {
  for (sizes in list(c(14, 14), c(9, 20, 13), c(16, 21))) {
    withr::local_seed(1)
    data <- rewired_data(sizes, 7, rbind(rep_len(c(0.95, -0.9), length(sizes))))
    data$values[, 7] <- round(data$values[, 7])
    if (sizes[[1]] == 16) data$values[, c(1, 3, 7)][c(1:12, sample(111, 20))] <- NA
    shuffles <- withr::with_seed(2, shuffle_labels(data$y, NULL, 25))
    expected <- oracle_comparison(data$values, data$y, shuffles)
    found <- as.data.frame(withr::with_seed(2, compare(data, permutations = 25)))
    pairs <- paste0("g", expected$first, " g", expected$second)
    found <- found[match(pairs, pair_names(found)), ]
    weights <- found[paste0("weight_", levels(data$y))]
    expect_equal(unname(as.matrix(weights)), unname(expected$correlation))
    expect_equal(found$statistic, expected$statistic, tolerance = 1e-5)
    # A statistic in single precision can fall into the next bin.
    expect_equal(found$p_value, expected$p_value, tolerance = 2e-3)
    expect_equal(found$q_value, expected$q_value, tolerance = 2e-3)
  }
})

test_that("the test of each gene equals the literal one", {
  withr::local_seed(18)
  data <- rewired_data(c(14, 11, 17), 70, rbind(c(0.9, -0.9, 0), c(0.8, 0.8, 0.8)))
  data$values[, 9] <- round(data$values[, 9])
  for (n_first in c(70, 40)) {
    if (n_first == 40) data$values[sample(2940, 100)] <- NA
    shuffles <- withr::with_seed(2, shuffle_labels(data$y, NULL, 20))
    expected <- oracle_gene_test(data$values, data$y, shuffles, n_first)
    regulators <- paste0("g", 1:n_first)
    found <- withr::with_seed(2, compare(data, permutations = 20, regulators = regulators))
    expect_equal(found$gene_tests[names(expected)], expected, tolerance = 2e-3)
  }
})

test_that("a regulator that loses or flips its targets is rewired, and a shifted one is not", {
  withr::local_seed(19)
  data <- rewired_data(c(30, 30), 100)
  links <- list(c(1, 0), c(0.8, -0.8), c(1, 1))
  for (hub in 1:3) {
    targets <- 10 * hub + 1:10
    effect <- 1.3 * links[[hub]][data$y] * data$values[, hub]
    data$values[, targets] <- data$values[, targets] + effect
  }
  data$values[, c(3, 31:40)] <- data$values[, c(3, 31:40)] + 4 * (data$y == "b")
  data$values[, 100] <- 1
  genes <- as.data.frame(compare(data), by = "gene")
  expect_named(genes, c("gene", "statistic", "p_value", "q_value", "n_changes", "partners"))
  rewired <- genes$gene[genes$q_value <= 0.05]
  expect_true(all(c("g1", "g2") %in% rewired))
  expect_lte(length(setdiff(rewired, paste0("g", c(1:2, 11:30)))), 1)
  expect_match(genes$partners[genes$gene == "g2"], "^g(2[1-9]|30), ")
  expect_equal(unlist(genes[genes$gene == "g100", 2:5], use.names = FALSE), c(0, 1, 1, 0))
})

test_that("genes hold their level on random splits of real data", {
  withr::local_seed(20)
  colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))$values
  tests <- replicate(40, {
    data <- list(values = colon[sample(62, 50), sample(500, 60)], y = gl(2, 25))
    genes <- compare(data, FALSE, permutations = 39, max_edges = 10)$gene_tests
    c(any(genes$q_value <= 0.05), mean(genes$p_value <= 0.05))
  })
  expect_lte(sum(tests[1, ]), 4)
  expect_lt(mean(tests[2, ]), 0.08)
})

test_that("no test rests on a filled value", {
  withr::local_seed(21)
  data <- rewired_data(c(80, 80), 40, rbind(matrix(0.95, 5, 2), c(0.8, -0.8)))
  data$values <- data$values + 8
  data$values[1:30, c(1, 3, 11, 13:30)] <- NA
  data$values[25:50, 4] <- NA
  for (method in c("regression", "rbm")) {
    comparison <- compare(data, method = method, permutations = 20, regulators = paste0("g", 1:14))
    expect_identical(planted(comparison, 6)$change, c(rep("unchanged", 5), "sign_flipped"))
    expect_identical(n_changed(comparison), 1L)
    expect_gt(min(planted(comparison, 2)$weight_a), 0.85)
  }
})

test_that("a correlation that keeps much of its size is not lost", {
  r <- rbind(c(0.55, -0.44), c(0.55, 0.1), c(-0.2, 0.8), c(0.95, 0.45), c(0.95, -0.3))
  profile <- with_edge_flags(list(z = atanh(r), weight = matrix(17, 5, 2)))
  expect_identical(
    describe_changes(profile)$trend,
    c("sign_flipped", "lost", "gained", "weaker", "lost")
  )
})

test_that("a change is listed in every contrast where it holds", {
  withr::local_seed(22)
  comparison <- compare(rewired_data(c(70, 70, 70), 8, rbind(c(0.8, 0.8, 0), c(0.8, 0, -0.8))))
  describe <- function(x) {
    rows <- as.data.frame(x, by = "contrast")
    sort(paste(pair_names(rows), rows$from_condition, rows$to_condition, rows$change))
  }
  expected <- c(
    "g1 g2 a c lost", "g1 g2 b c lost", "g3 g4 a b lost", "g3 g4 a c sign_flipped",
    "g3 g4 b c gained"
  )
  expect_identical(describe(comparison), expected)
  expect_equal(igraph::ecount(as.igraph(comparison, by = "contrast")), 5)
  expect_snapshot(comparison)

  comparison[c("gene_tests", "profile", "n_reached", "notes", "genes_of")] <- NULL
  comparison$format_version <- 1L
  expect_identical(describe(comparison), expected)
  expect_identical(summary(comparison, fdr = 0.02)$genes$n_changes, rep(1L, 4))
  expect_snapshot(as.data.frame(comparison, by = "gene"), error = TRUE)
})

test_that("each kind of change is found and named", {
  withr::local_seed(3)
  truth <- rbind(c(0, 0.8), c(0.8, 0), c(0.7, -0.7), c(0.5, 0.93), c(-0.93, -0.5), c(0.8, 0.8))
  comparison <- compare(rewired_data(c(70, 100), 30, truth))
  found <- planted(comparison, 6)
  expect_identical(
    found$change, c("gained", "lost", "sign_flipped", "stronger", "weaker", "unchanged")
  )
  expect_lte(n_changed(comparison), 6)
  expect_equal(comparison$p_value, 1 / 101)
  expect_s3_class(comparison$networks$b, "gene_network")
  expect_identical(comparison$networks$b$n_samples, 100L)
})

test_that("among three conditions, the two furthest apart describe the change", {
  withr::local_seed(4)
  truth <- rbind(c(0.8, 0.8, -0.8), c(0, 0.8, -0.8), c(0, 0.9, 0))
  found <- planted(compare(rewired_data(c(40, 50, 35), 20, truth)), 3)
  expect_identical(found$change[1:2], c("sign_flipped", "sign_flipped"))
  expect_identical(found$to_condition[1:2], c("c", "c"))
  expect_identical(found$from_condition[[2]], "b")
  expect_identical(found$change[[3]], if (found$to_condition[[3]] == "b") "gained" else "lost")
})

test_that("shifts in level and spread are not rewiring, with gaps too", {
  withr::local_seed(5)
  data <- rewired_data(c(60, 200), 12, matrix(0.95, 6, 2))
  data$values[sample(length(data$values), 60)] <- NA
  plain <- compare(data)
  data$values[data$y == "a", ] <- 30 + 5 * data$values[data$y == "a", ]
  shifted <- compare(data)
  expect_equal(shifted$changes$statistic, plain$changes$statistic)
  expect_identical(n_changed(shifted), 0L)
})

test_that("shuffled labels seldom report anything", {
  withr::local_seed(6)
  reports <- replicate(40, {
    data <- rewired_data(c(10, 30), 20)
    data$values <- (data$values + 2 * rnorm(40)) / sqrt(rchisq(40, 3))
    n_changed(compare(data, permutations = 39)) > 0
  })
  expect_lte(sum(reports), 4)
})

test_that("replicates count once, and pairs are shuffled within their subject", {
  withr::local_seed(7)
  data <- rewired_data(c(17, 17), 10, rbind(c(0.9, -0.9)))
  subject <- rep(1:17, 2)
  paired <- withr::with_seed(1, compare(data, subject))
  rows <- rep(1:34, each = 3)
  copies <- list(values = data$values[rows, ], y = data$y[rows])
  expect_identical(withr::with_seed(1, compare(copies, subject[rows])), paired)
  expect_true(paired$paired)
  expect_identical(planted(paired, 1)$change, "sign_flipped")
  five <- rewired_data(c(5, 5), 4)
  expect_warning(compare(five, rep(1:5, 2), permutations = 2000), "so few subjects")
})

test_that("adjust removes a batch that would look like a gained edge", {
  withr::local_seed(8)
  data <- rewired_data(c(120, 180), 6)
  batch <- data.frame(batch = rep(c("one", "two"), c(210, 90)))
  data$values[, 1:2] <- data$values[, 1:2] + 8 * (batch$batch == "two")
  # Their shift between the conditions must not be taken for an effect of the batch.
  data$values[, 3:4] <- data$values[, 3:4] + 20 * (data$y == "b")
  expect_identical(planted(compare(data), 1)$change, "gained")
  expect_identical(n_changed(compare(data, adjust = batch)), 0L)
})

test_that("regulators limit the pairs and point the arrows", {
  withr::local_seed(9)
  data <- rewired_data(c(40, 40), 40, rbind(c(0.9, -0.9), c(0.9, -0.9)))
  comparison <- compare(data, regulators = c("g35", "g2"))
  changes <- comparison$changes
  expect_identical(nrow(changes), 77L)
  expect_identical(comparison$n_pairs, 77)
  expect_true(all(changes$regulator %in% c("g2", "g35")))
  expect_identical(unlist(changes[1, 1:2], use.names = FALSE), c("g2", "g1"))
  all_pairs <- compare(data)$changes
  same <- match(pair_names(changes), pair_names(all_pairs))
  expect_identical(changes$statistic, all_pairs$statistic[same])
})

test_that("a pair takes its arrow from the condition where it is strongest", {
  withr::local_seed(10)
  data <- rewired_data(c(30, 30), 9)
  comparison <- compare(data)
  changes <- comparison$changes
  arrows <- lapply(comparison$networks, function(net) {
    paste(net$edges$regulator, net$edges$target)[net$edges$stronger]
  })
  drawn <- paste(changes$regulator, changes$target)
  in_a <- abs(changes$weight_a) > abs(changes$weight_b)
  expect_true(all(ifelse(in_a, drawn %in% arrows$a, drawn %in% arrows$b)))
  expect_true(all(changes$directed))
  expect_false(any(compare(data, direction = "none")$changes$directed))
})

test_that("a short table changes no p- or q-value", {
  data <- withr::with_seed(11, rewired_data(c(40, 40), 30, matrix(c(0.9, -0.9), 4, 2, TRUE)))
  short <- withr::with_seed(1, compare(data, max_edges = 3))
  whole <- withr::with_seed(1, compare(data))
  columns <- c("statistic", "p_value", "q_value")
  expect_identical(short$changes[columns], head(whole$changes[columns], 3))
  expect_output(print(short), "4 of 435 pairs changed.*there may be more")
  expect_identical(short$gene_tests, whole$gene_tests)
  expect_identical(summary(short)$genes, summary(whole)$genes)
  expect_true(all(is.na(tidy(short, by = "gene", fdr = 0.1)$n_changes)))
  rbm <- function(...) withr::with_seed(1, compare(data, method = "rbm", permutations = 20, ...))
  expect_identical(rbm(max_edges = 2)$gene_tests, rbm()$gene_tests)
})

test_that("constant and missing genes give no change and no NaN", {
  withr::local_seed(12)
  data <- rewired_data(c(30, 30), 8, matrix(0.95, 2, 2))
  data$values[data$y == "a", 1] <- 0
  data$values[data$y == "b", 3] <- NA
  data$values[, 5] <- 7
  for (method in c("regression", "rbm")) {
    comparison <- compare(data, method = method, permutations = 20)
    expect_false(anyNA(comparison$changes))
    expect_identical(planted(comparison, 2)$trend, c("unchanged", "unchanged"))
    expect_identical(n_changed(comparison), 0L)
  }
})

test_that("bad input is refused with its cause", {
  withr::local_seed(13)
  data <- rewired_data(c(10, 10), 5)
  refused <- function(call, cause) expect_error(call, cause, class = "regulanet_error")
  refused(compare(rewired_data(c(big = 10, tiny = 3), 5)), "tiny")
  refused(compare(rewired_data(20, 5)), "two")
  refused(compare(rewired_data(c(10, 10), 1)), "two genes")
  refused(compare(list(values = data$values * (data$y == "a"), y = data$y), FALSE), "\"b\"")
  refused(compare(data, subjects = 1:20), "subjects")
  refused(compare(data, fdr = 0), "fdr")
  refused(compare(data, permutations = 0), "permutations")
  refused(compare(data, regulators = "absent"), "regulators")
  refused(compare_networks(data$values), "`y`")
  refused(compare(data, method = "bridged_rbm", theta = 1, max_edges = 2), "max_edges")
  refused(compare(rewired_data(c(10, 10), 3000), method = "rbm", permutations = 1e4), "too large")
  expect_warning(compare(data, permutations = 9), "lowest possible q-value is 0.1")
})

test_that("rbm finds a lost U shape as well as a change of sign", {
  withr::local_seed(14)
  data <- rewired_data(c(60, 80), 6, rbind(c(0.8, -0.8)))
  data$values[, 4] <- ifelse(data$y == "a", 3 * data$values[, 3]^2, 0) + data$values[, 4]
  comparison <- compare(data, method = "rbm", permutations = 40)
  found <- planted(comparison, 2)
  expect_identical(found$change, c("sign_flipped", "lost"))
  expect_gt(found$score_a[[2]], 3 * found$score_b[[2]])
  expect_identical(n_changed(comparison), 2L)
})

test_that("the published comparison matches the networks' edges at any theta", {
  withr::local_seed(15)
  comparison <- compare(rewired_data(c(9, 12, 10), 12), method = "bridged_rbm")
  for (theta in c(0.006, 0.12)) {
    changes <- as.data.frame(comparison, theta = theta)
    edges <- lapply(comparison$networks, as.data.frame, theta = theta)
    expect_setequal(pair_names(changes), unlist(lapply(edges, pair_names)))
    expected <- vapply(pair_names(changes), function(pair) {
      source <- vapply(edges, function(net) c(net$regulator[pair_names(net) == pair], "")[[1]], "")
      to <- match(TRUE, source != source[[1]])
      absent <- c(gained = source[[1]], lost = unname(source[to])) == ""
      if (is.na(to)) "unchanged" else c(names(which(absent)), "reversed")[[1]]
    }, "")
    expect_identical(changes$change, unname(expected))
    expect_identical(changes$weight_b != 0, pair_names(changes) %in% pair_names(edges$b))
    counts <- summary(comparison, thresholds = theta)$edge_counts
    expect_identical(counts$n_edges, unname(vapply(edges, nrow, 1L)))
  }
  expect_setequal(changes$change, c("gained", "lost", "reversed", "unchanged"))
  contrasts <- as.data.frame(comparison, theta = theta, by = "contrast")
  lost <- contrasts[contrasts$from_condition == "b" & contrasts$change == "lost", ]
  expect_setequal(pair_names(lost), setdiff(pair_names(edges$b), pair_names(edges$c)))
  expect_true(all(is.na(changes$q_value)))
  expect_output(print(comparison), "no test")
  expect_identical(as.data.frame(comparison, theta = 1e-12), changes[0, ])
  expect_equal(igraph::ecount(as.igraph(comparison, theta = 1e-12)), 0)
  expect_error(tidy(comparison, fdr = 0.1), "theta", class = "regulanet_error")
})

test_that("tables, graphs and summaries keep names exactly", {
  withr::local_seed(16)
  sizes <- stats::setNames(c(40, 40), c("{wild} type-1", "2 \u00b5M"))
  data <- rewired_data(sizes, 5, rbind(c(0.9, -0.9)))
  colnames(data$values)[1:2] <- c("HLA-A", "7SK {x}")
  comparison <- compare(data)
  changes <- as.data.frame(comparison)
  expect_named(comparison$networks, names(sizes))
  expect_identical(names(changes)[3:4], paste0("weight_", names(sizes)))
  expect_identical(tidy(comparison), changes)
  graph <- as.igraph(comparison)
  expect_setequal(igraph::as_edgelist(graph), c("HLA-A", "7SK {x}"))
  expect_identical(igraph::edge_attr(graph), as.list(changes[1, -(1:2)]))
  expect_equal(igraph::ecount(as.igraph(comparison, changes = "unchanged", top = 4)), 4)
  expect_identical(summary(comparison)$genes$gene, c("HLA-A", "7SK {x}"))
  expect_output(print(comparison), "1 of 10 pairs changed at FDR 0.05: 1 sign_flipped")
  expect_output(print(summary(comparison)), "{wild} type-1", fixed = TRUE)
  expect_identical(tidy(comparison, fdr = 1)$change, changes$trend)
  expect_output(print(summary(comparison, fdr = 0.001)), "0 of 10 pairs")
  expect_error(as.igraph(comparison, changes = "new"), "gained", class = "regulanet_error")
})

test_that("comparisons are the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    list(
      compare(rewired_data(c(30, 41), 350), permutations = 20, max_edges = 500, threads = threads),
      compare(rewired_data(c(9, 12), 5), method = "rbm", permutations = 20, threads = threads)
    )
  })
})

test_that("a back end and a resumed checkpoint give the identical comparison", {
  skip_if_not_installed("BiocParallel")
  data <- withr::with_seed(17, rewired_data(c(12, 15), 6))
  for (method in c("regression", "rbm")) {
    run <- function(...) withr::with_seed(1, compare(data, method = method, permutations = 20, ...))
    expected <- run()
    folder <- withr::local_tempdir()
    expect_identical(run(BPPARAM = BiocParallel::SerialParam(), checkpoint = folder), expected)
    unlink(list.files(folder, "-1[.]rds$", full.names = TRUE)[c(TRUE, FALSE)])
    expect_identical(run(checkpoint = folder), expected)
  }
})

test_that("genes that are stretched in one condition, with their loading, are not rewired", {
  withr::local_seed(1)
  y <- gl(2, 40)
  values <- noise_matrix(80, 100) + rnorm(80, sd = 2)
  values[1:40, ] <- values[1:40, ] * rep(exp(rnorm(100, sd = 0.5)), each = 40)
  values[41:80, 2L] <- values[41:80, 1L] + rnorm(40, sd = 0.2)
  found <- suppressMessages(compare_networks(values, y, normalise = "median"))
  changed <- found$changes[found$changes$q_value <= 0.05, ]
  expect_setequal(c(changed$regulator, changed$target), colnames(values)[1:2])
})
