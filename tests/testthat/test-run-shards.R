test_that("shards are merged in order, each under its own seed", {
  seeds <- seeded(sample.int(.Machine$integer.max, 12, replace = TRUE))
  drawn <- unlist(lapply(seeds, function(seed) seeded(runif(20), seed)))
  result <- seeded(two_jobs())
  expect_identical(result$largest, sort(drawn, decreasing = TRUE)[1:3])
  expect_identical(lengths(result$listed), rep(c(2L, 2L, 0L), 4))
  expect_identical(vapply(result$listed[c(1, 2, 11)], `[[`, 0, 1L), c(1, 2, 11))
})

test_that("a job with no shards gives NULL", {
  run <- run_settings(1, checkpoint = withr::local_tempdir())
  expect_null(run_shards("none", list(), NULL, stop, run))
})

test_that("with_seed() leaves the user's generator as it was", {
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  state <- random_state()
  expect_equal(with_seed(1, runif(1)), 0.2655087, tolerance = 1e-6)
  expect_identical(random_state(), state)
  RNGkind("default")
  set_random_state(NULL)
  with_seed(1, runif(1))
  expect_null(random_state())
})

test_that("only a long job is announced", {
  run <- run_settings(1)
  expect_silent(plan_job(stop("not needed"), 3, run))
  expect_message(
    plan_job("Searching {a} panels", 7500, run), "Searching {a} panels: about 2 hours",
    fixed = TRUE, class = "regulanet_message_long_job"
  )
  expect_identical(
    vapply(c(0, 45.2, 119, 600, 3e5, 1e12), format_duration, ""),
    c("1 second", "45 seconds", "120 seconds", "10 minutes", "4 days", "32,000 years")
  )
})

test_that("a bar appears once a job has run a while, and goes when it fails", {
  expect_silent(two_jobs())
  withr::local_options(cli.progress_show_after = 0)
  expect_match(capture_messages(two_jobs()), "first.*8%.*left", all = FALSE)
  expect_silent(run_shards("inner", list(1, 2), NULL, list, run_inside(1)))
  expect_error(suppressMessages(two_jobs(before = quote(stopifnot(shard < 3)))))
  expect_identical(cli::cli_progress_num(), 0L)
})
