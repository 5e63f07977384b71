test_that("BPPARAM must be a back end", {
  for (backend in list(2, "slurm", TRUE, list(), mean)) {
    expect_error(run_settings(1, backend), "BPPARAM", class = "regulanet_error")
  }
})

test_that("a serial back end runs here", {
  skip_if_not_installed("BiocParallel")
  expect_identical(seeded(two_jobs(backend = BiocParallel::SerialParam())), seeded(two_jobs()))
})

for (kind in names(backends)) {
  test_that(paste(kind, "workers give the serial result and random stream"), {
    expect_identical(seeded(two_jobs(backend = backends[[kind]]())), seeded(two_jobs()))
  })

  test_that(paste(kind, "workers pass on warnings, and the first error with its class"), {
    before <- quote({
      if (shard == 2L) warn("Odd shard {shard}.")
      if (shard >= 5L) abort("Bad shard {shard}.", class = "regulanet_error_example")
    })
    backend <- backends[[kind]]()
    expect_warning(
      expect_error(
        two_jobs(backend = backend, before = before), "Bad shard 5",
        class = "regulanet_error_example"
      ),
      "Odd shard 2",
      class = "regulanet_warning"
    )
  })

  test_that(paste(kind, "workers keep the shards that finished before an error"), {
    folder <- withr::local_tempdir()
    backend <- backends[[kind]]()
    before <- quote(if (shard == 12L) abort("Bad shard."))
    expect_error(two_jobs(backend = backend, checkpoint = folder, before = before), "Bad shard")
    expect_length(shard_files(folder), 11L)
  })
}

test_that("workers are other processes, with one thread unless the user asks for more", {
  report <- function(threads = 2) {
    run <- run_settings(threads, socket_backend())
    work <- as_work(function(shard, data, threads, so_far) c(threads, Sys.getpid()))
    do.call(rbind, run_shards("report", as.list(1:4), NULL, work, run))
  }
  by_default <- report()
  expect_identical(by_default[, 1], rep(1L, 4))
  expect_length(setdiff(by_default[, 2], Sys.getpid()), 2)
  expect_identical(report(threads = 3)[, 1], rep(3L, 4))
})

test_that("data goes once to each worker, and hints follow", {
  # An environment is copied each time it is sent, so only a worker's first shard finds it new.
  work <- as_work(function(shard, data, threads, so_far) {
    on.exit(data$seen <- TRUE)
    c(copies = is.null(data$seen), hinted = !is.null(so_far))
  })
  add <- as_work(function(so_far, result) (so_far %||% 0) + result)
  run <- run_settings(1, socket_backend())
  counts <- run_shards("count", as.list(1:40), new.env(parent = emptyenv()), work, run, add)
  expect_identical(counts[["copies"]], 2)
  expect_gt(counts[["hinted"]], 20)
})

test_that("a back end is left as it was found", {
  n_connections <- nrow(showConnections())
  for (backend in list(forked_backend(), BiocParallel::SnowParam(2))) {
    expect_identical(seeded(two_jobs(backend = backend)), seeded(two_jobs()))
    expect_false(BiocParallel::bpisup(backend))
    expect_identical(nrow(showConnections()), n_connections)
  }
  backend <- socket_backend()
  two_jobs(backend = backend)
  expect_true(BiocParallel::bpisup(backend))
})

test_that("a run that lost a worker says so, stops the pool whoever started it, and resumes", {
  skip_without_workers()
  for (start in list(identity, BiocParallel::bpstart)) {
    folder <- withr::local_tempdir()
    fuse <- withr::local_tempfile(lines = "")
    before <- bquote(if (shard == 9L && file.exists(.(fuse))) tools::pskill(Sys.getpid(), 9L))
    connections <- getAllConnections()
    backend <- start(forked_backend())
    run <- function() seeded(two_jobs(backend = backend, checkpoint = folder, before = before))
    expect_error(run(), class = "regulanet_error_worker")
    expect_false(BiocParallel::bpisup(backend))
    expect_length(setdiff(getAllConnections(), connections), 0L)
    expect_gt(length(shard_files(folder)), 0)
    unlink(fuse)
    expect_identical(run(), seeded(two_jobs()))
  }
})

test_that("an interrupt also ends the shards under way", {
  backend <- forked_backend()
  marks <- withr::local_tempdir()
  before <- bquote({
    on.exit(file.create(file.path(.(marks), shard)))
    if (shard == 2L) tools::pskill(.(Sys.getpid()), tools::SIGINT)
    Sys.sleep(600)
  })
  outcome <- tryCatch(two_jobs(backend = backend, before = before), interrupt = class)
  expect_true("interrupt" %in% outcome)
  expect_false(BiocParallel::bpisup(backend))
  expect_true(wait_until(function() file.exists(file.path(marks, 2L))))
})

test_that("a worker with another version is refused", {
  conditions <- collect_conditions(list(version = "0.0.1"), stop("not reached"))
  expect_error(signal_conditions(conditions), "0.0.1", class = "regulanet_error_worker")
})

test_that("a scheduler's shares are even when shards grow along the job", {
  shares <- function(...) lapply(deal_shards(...), `[[`, "indices")
  expect_identical(vapply(shares(1:24, 4), sum, 0L), rep(75L, 4))
  expect_identical(shares(c(3L, 8L), 5), list(3L, 8L))
})

test_that("batches are merged in shard order however they arrive", {
  job <- list(shards = as.list(1:5), merge = c)
  merger <- new_merger(job, 1:5, NULL, new_progress("merge", 5, quiet = TRUE))
  for (indices in list(4:5, 1L, 3L, 2L)) {
    merger$add(list(
      indices = indices, results = as.list(indices), conditions = list(), is_saved = FALSE
    ))
    if (identical(indices, 3L)) expect_identical(merger$hint(), 1L)
  }
  expect_identical(merger$finish(), 1:5)
})

test_that("a child process that ends during a job does not stall it", {
  forked_backend()
  nap <- as_work(function(shard, data, threads, so_far) {
    if (shard == data) Sys.sleep(0.6)
    shard
  })
  for (slow in 1:2) {
    backend <- BiocParallel::MulticoreParam(2, force.GC = FALSE, timeout = 20L)
    withr::local_connection(pipe("sleep 0.4", "r"))
    shards <- list(1L, 2L)
    expect_identical(run_shards("nap", shards, slow, nap, run_settings(1, backend)), shards)
  }
})

test_that("a scheduler's logs stay if the user asked for that, also on a started back end", {
  skip_without_workers()
  for (start in list(identity, BiocParallel::bpstart)) {
    folder <- withr::local_tempdir()
    backend <- start(batchtools_backend(saveregistry = TRUE, folder = file.path(folder, "jobs")))
    expect_identical(seeded(two_jobs(backend = backend)), seeded(two_jobs()))
    expect_length(list.files(folder, "[.]log$", recursive = TRUE), 4L)
  }
})

test_that("a first load inside a fork runs on one thread, whatever the parent ran", {
  skip_on_os(c("windows", "mac", "solaris"))
  lines <- lines_from_new_session({
    data.table::setDTthreads(2)
    invisible(data.table::fsort(stats::runif(1e5)))
    child <- parallel::mcparallel({
      x <- matrix(stats::rnorm(40 * 2000), 40)
      c(nrow(regulanet::screen_markers(x, gl(2, 20))), regulanet::regulanet_info()$threads)
    })
    writeLines(toString(parallel::mccollect(child, wait = FALSE, timeout = 60)[[1L]]))
    tools::pskill(child$pid, tools::SIGKILL)
  })
  expect_identical(lines, "2000, 1")
})

test_that("an interrupt cancels a scheduler's jobs", {
  backend <- batchtools_backend()
  BiocParallel::bpstart(backend)
  queued <- character()
  n_submitted <- 0L
  is_interrupted <- FALSE
  registry <- backend$registry
  registry$cluster.functions <- batchtools::makeClusterFunctions(
    "stalled",
    submitJob = function(reg, jc) {
      queued <<- c(queued, jc$job.hash)
      n_submitted <<- n_submitted + 1L
      batchtools::makeSubmitJobResult(0L, jc$job.hash)
    },
    killJob = function(reg, batch.id) { # nolint: object_name_linter.
      queued <<- setdiff(queued, batch.id)
    },
    listJobsQueued = function(reg) {
      if (n_submitted == 2L && !is_interrupted) {
        is_interrupted <<- TRUE
        rlang::interrupt()
      }
      queued
    }
  )
  expect_true("interrupt" %in% tryCatch(two_jobs(backend = backend), interrupt = class))
  expect_identical(n_submitted, 2L)
  expect_identical(queued, character())
})
