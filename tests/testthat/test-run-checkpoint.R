expect_refused <- function(code, folder, pattern = NULL) {
  before <- folder_contents(folder)
  expect_error(code, pattern, class = "regulanet_error_checkpoint")
  expect_identical(folder_contents(folder), before)
}

test_that("a checkpoint changes no result, and a rerun computes nothing", {
  folder <- file.path(withr::local_tempdir(), "new {folder} [1]", "inner")
  before <- quote(message("computing"))
  run <- function(...) seeded(two_jobs(..., checkpoint = folder, before = before))
  expect_length(capture_messages(first <- run()), 12)
  expect_identical(first, seeded(two_jobs()))
  expect_silent(again <- run(threads = 1))
  expect_identical(again, first)
  expect_identical(readRDS(shard_files(folder)[[1L]])$format_version, 6L)
})

test_that("shards that are missing, cut short, altered or misnamed are redone", {
  folder <- withr::local_tempdir()
  run <- function() seeded(two_jobs(checkpoint = folder, before = quote(message("computing"))))
  expected <- suppressMessages(run())
  intact <- folder_contents(folder)[[1L]]
  files <- shard_files(folder)
  bytes <- lapply(files, readBin, "raw", 1e4)
  unlink(files[[1L]])
  writeBin(raw(), files[[2L]])
  writeBin(utils::head(bytes[[3L]], -40), files[[3L]])
  writeBin(replace(bytes[[4L]], 60, !bytes[[4L]][[60L]]), files[[4L]])
  writeBin(bytes[[6L]], files[[5L]])
  writeBin(bytes[[1L]][1:9], paste0(files[[1L]], ".123.part"))
  writeLines("spoilt", list.files(folder, "start", full.names = TRUE)[[1L]])
  expect_length(capture_messages(resumed <- run()), 5)
  expect_identical(resumed, expected)
  expect_identical(folder_contents(folder)[[1L]], intact)
})

for (kind in names(backends)) {
  test_that(paste(kind, "workers finish a serial run's checkpoint, and the reverse"), {
    folder <- withr::local_tempdir()
    expected <- seeded(two_jobs(checkpoint = folder))
    unlink(shard_files(folder)[c(1, 4, 5, 9, 12)])
    expect_identical(seeded(two_jobs(backend = backends[[kind]](), checkpoint = folder)), expected)
    expect_length(shard_files(folder), 24)
    expect_identical(seeded(two_jobs(checkpoint = folder)), expected)
  })
}

test_that("a run that is killed resumes to the identical result", {
  expected <- seeded(two_jobs(n_shards = 30))
  for (n_saved in c(1, 12, 25)) {
    folder <- withr::local_tempdir()
    hold <- withr::local_tempfile(lines = "")
    before <- bquote(if (file.exists(.(hold))) Sys.sleep(if (shard == 30L) 600 else 0.002))
    run <- function() seeded(two_jobs(checkpoint = folder, before = before, n_shards = 30))
    has_saved <- function() length(shard_files(folder)) >= n_saved
    expect_null(kill_when(run(), has_saved))
    unlink(hold)
    expect_identical(run(), expected)
  }
})

test_that("a folder from other data, settings or seeds is refused and left untouched", {
  folder <- withr::local_tempdir()
  expected <- seeded(two_jobs(checkpoint = folder))
  expect_refused(seeded(two_jobs(checkpoint = folder, shift = 1e-12)), folder, "another run")
  expect_refused(seeded(two_jobs(checkpoint = folder, n_shards = 13)), folder, "another run")
  expect_refused(seeded(two_jobs(checkpoint = folder), seed = 2), folder, "set.seed")
  withr::local_preserve_seed()
  set_random_state(readRDS(list.files(folder, "start", full.names = TRUE)[[1L]])$value)
  expect_identical(two_jobs(checkpoint = folder), expected)
})

test_that("a run with no seed resumes, in the same session or a new one", {
  withr::local_preserve_seed()
  folder <- withr::local_tempdir()
  fuse <- withr::local_tempfile(lines = "")
  before <- bquote(stopifnot(shard < 5L || !file.exists(.(fuse))))
  set_random_state(NULL)
  expect_error(two_jobs(checkpoint = folder, before = before), "shard < 5")
  unlink(fuse)
  finished <- two_jobs(checkpoint = folder, before = before)
  set_random_state(NULL)
  expect_identical(two_jobs(checkpoint = folder, before = before), finished)
})

test_that("a job without random numbers resumes under any seed", {
  folder <- withr::local_tempdir()
  run <- function(work) run_shards("sums", list(1, 2), 10, work, run_settings(1, NULL, folder))
  seeded(run(function(shard, data, ...) shard + data))
  expect_identical(seeded(run(stop), seed = 2), list(11, 12))
})

test_that("the fingerprint does not depend on how R holds a value", {
  job <- function(data) list(name = "job", shards = list(1), data = data, seeds = NULL)
  expect_identical(fingerprint(job(1:3)), fingerprint(job(c(1L, 2L, 3L))))
  expect_false(fingerprint(job(1:3)) == fingerprint(job(c(1L, 2L, 4L))))
})

test_that("a user's function is known by its code and the objects that it uses", {
  n_kept <- 5
  first <- function(x) if (length(x) > n_kept) first(x[-1L]) else x
  choose <- function(x, y) first(colnames(x))
  stamp <- function(fun) fingerprint(list(data = list(recipe = list(candidates = fun))))
  original <- stamp(choose)
  unrelated <- 1
  expect_identical(stamp(utils::removeSource(choose)), original)
  expect_false(stamp(function(x, y) first(rev(colnames(x)))) == original)
  n_kept <- 6
  expect_false(stamp(choose) == original)
})

test_that("anything but a folder of its own is refused", {
  folder <- withr::local_tempdir()
  notes <- file.path(folder, "notes.txt")
  writeLines("mine", notes)
  expect_refused(run_settings(1, NULL, folder), folder, "notes.txt")
  expect_refused(run_settings(1, NULL, notes), folder, "is not one")
  expect_refused(run_settings(1, NULL, file.path(notes, "inner")), folder, "cannot be created")
  file.rename(notes, file.path(folder, "regulanet99-job1-abc-1.rds"))
  expect_refused(run_settings(1, NULL, folder), folder, "version")
  for (checkpoint in list(TRUE, "", NA_character_, c("a", "b"))) {
    expect_error(run_settings(1, NULL, checkpoint), "checkpoint", class = "regulanet_error")
  }
})

test_that("work that cannot be saved is an error", {
  folder <- withr::local_tempdir()
  expect_error(
    two_jobs(checkpoint = folder, before = bquote(unlink(.(folder), recursive = TRUE))),
    "could not be saved",
    class = "regulanet_error_checkpoint"
  )
})

test_that("files of an earlier format serve if they are this job's, and are otherwise left alone", {
  folder <- withr::local_tempdir()
  job <- list(name = "sums", shards = list(1, 2), data = c(10, seconds = 3), seeds = NULL)
  prefix <- paste0("regulanet1-job1-", fingerprint(job), "-")
  write_shard(list(folder = folder, prefix = prefix, version = 1L), 1L, "saved")
  released <- folder_contents(folder)[[1L]]
  run <- function(...) {
    add <- function(shard, data, ...) shard + data
    run_shards("sums", job$shards, 10, add, run_settings(1, NULL, folder), ...)
  }
  expect_identical(run(format_1_data = job$data), list("saved", 12))
  expect_identical(run(format_1_data = "another"), list(11, 12))
  write_shard(list(folder = folder, prefix = "regulanet2-job1-abc-", version = 2L), 1L, "stale")
  expect_identical(run(), list(11, 12))
  expect_identical(tools::md5sum(names(released)), released)
})
