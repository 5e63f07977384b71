# The whole search in `n_shards` parts, merged in `order`, each with or without earlier bounds.
search_in_parts <- function(job, n_shards, order = seq_len(n_shards), hints = TRUE) {
  job$n_shards <- n_shards
  merged <- NULL
  for (shard in order) {
    merged <- merge_searches(merged, search_shard(shard, job, 1L, if (hints) merged))
  }
  merged[c("size", "markers", "score", "accuracy", "beta", "n_tied")]
}

test_that("threads and instruction sets give identical results", {
  for (class_sizes in list(c(30, 27), c(9, 12, 20))) {
    data <- search_data(class_sizes, 16)
    expect_same_on_every_engine(function(threads) {
      search_panels(data$x, data$y, size = 1:6, top = 20, threads = threads)
    })
  }
})

test_that("any split into shards gives the identical result, ties included", {
  data <- search_data(c(10, 12), 5)
  x <- data$x[, rep(1:5, each = 3)]
  model <- network_model("shrunk", beta = c(1, 2))
  for (n_included in 0:2) {
    job <- search_job(x, data$y, NULL, model, c(2L, 3L, 5L), 4L, 1:15, n_included)
    whole <- search_in_parts(job, 1)
    expect_identical(search_in_parts(job, 7), whole)
    expect_identical(search_in_parts(job, 5, order = 5:1), whole)
    job$panel_work <- 0.002
    expect_identical(search_in_parts(job, 23, hints = FALSE), whole)
  }
})

test_that("every panel is visited once, however small the tasks", {
  data <- search_data(c(4, 5), 9)
  job <- search_job(data$x, data$y, NULL, network_model("shrunk"), 1:5, 1000L, 1:9, 0L)
  for (work in c(1, 0.004, 0.001)) {
    job$panel_work <- work
    found <- search_in_parts(job, 3)
    expect_equal(tabulate(found$size), choose(9, 1:5))
    expect_false(anyDuplicated(found$markers) > 0)
  }
})

test_that("equal scores go to the earlier columns, and all ties are counted", {
  data <- search_data(c(10, 10), 4, effect = 0)
  strong <- data$x[, 1] + 4 * as.integer(data$y)
  x <- cbind(data$x[, -1], a = strong, b = strong, c = strong)
  found <- search_panels(x, data$y, size = 1:2, top = 2)
  expect_identical(found$panels$markers, list("a", "b", c("a", "b"), c("a", "c")))
  expect_identical(found$n_tied, c("1" = 3, "2" = 3))
})

test_that("each panel appears once, with its best beta", {
  data <- search_data(c(10, 12), 12)
  betas <- c(3, 0.2, 1)
  search <- function(beta) {
    panels <- tidy(search_panels(data$x, data$y, size = 2:5, beta = beta, top = 1000))
    panels[order(panels$markers), ]
  }
  separate <- vapply(betas, function(beta) search(beta)$score, numeric(sum(choose(12, 2:5))))
  together <- search(betas)
  expect_identical(together$score, apply(separate, 1, min))
  expect_identical(together$beta, betas[apply(separate, 1, which.min)])

  model <- network_model("shrunk", betas)
  flat <- find_panels(0 * data$x, data$y, NULL, model, 2L, 1L, NULL, run_inside(1L))
  expect_identical(flat$beta, 3)
  expect_identical(flat$n_tied, c("2" = choose(12, 2)))
})

test_that("a forked process searches after its parent has used threads", {
  skip_on_os("windows")
  data <- search_data(c(10, 12), 12)
  search <- function(...) search_panels(data$x, data$y, top = 5, threads = 2)
  here <- search()
  expect_identical(parallel::mclapply(1:2, search, mc.cores = 2), list(here, here))
})

test_that("a search too large to finish is refused at once, and a long one is announced", {
  data <- search_data(c(10, 12), 1000)
  expect_error(search_panels(data$x, data$y), "too large to finish", class = "regulanet_error")
  expect_error(search_panels(data$x, data$y, 16), "too large to finish", class = "regulanet_error")
  announcement <- tryCatch(search_panels(data$x, data$y, 4), regulanet_message_long_job = identity)
  expect_match(conditionMessage(announcement), "41,417,124,750 panels")
})

test_that("a checkpoint changes nothing, and is read back", {
  data <- search_data(c(10, 12), 12)
  folder <- withr::local_tempdir()
  plain <- search_panels(data$x, data$y, top = 5)
  expect_identical(search_panels(data$x, data$y, top = 5, checkpoint = folder), plain)
  expect_gt(length(list.files(folder, recursive = TRUE)), 0)
  expect_identical(search_panels(data$x, data$y, top = 5, checkpoint = folder), plain)
})

test_that("a long search stops soon after a time limit, as it would for an interrupt", {
  data <- search_data(c(10, 12), 300)
  job <- search_job(0 * data$x, data$y, NULL, network_model("shrunk"), 6L, 1L, 1:300, 0L)
  job$n_shards <- 1
  on.exit(setTimeLimit())
  expect_error({
    setTimeLimit(elapsed = 0.1, transient = TRUE)
    search_shard(1L, job, 2L, NULL)
  }, "time limit")
})
