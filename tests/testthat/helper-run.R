# A job's `work` must be able to travel to a worker without the test's environment.
as_work <- function(work) {
  environment(work) <- asNamespace("regulanet")
  work
}

# Keeps the three largest of some random numbers, and uses the hint to drop those that cannot be
# among them. `data$before` is an expression that each shard evaluates first.
draw_largest <- as_work(function(shard, data, threads, so_far) {
  eval(data$before)
  drawn <- stats::runif(20) + data$shift
  drawn[drawn > if (is.null(so_far)) -Inf else min(so_far)]
})

keep_largest <- as_work(function(so_far, result) sort(c(so_far, result), decreasing = TRUE)[1:3])

# Two jobs in one call, as an exported function runs them. Also returns the next random number.
two_jobs <- function(threads = 2, backend = NULL, checkpoint = NULL, shift = 0, before = NULL,
                     n_shards = 12) {
  run <- run_settings(threads, backend, checkpoint)
  shards <- as.list(seq_len(n_shards))
  data <- list(shift = shift, before = before)
  list(
    largest = run_shards("first", shards, data, draw_largest, run, keep_largest, random = TRUE),
    listed = run_shards("second", shards, data, as_work(function(shard, ...) {
      if (shard %% 3L != 0L) c(shard, stats::rnorm(1))
    }), run, random = TRUE),
    after = stats::runif(1)
  )
}

seeded <- function(code, seed = 1) {
  withr::with_seed(seed, code)
}

skip_without_workers <- function() {
  testthat::skip_if_not_installed("BiocParallel")
  # New processes can only load an installed package.
  testthat::skip_if_not(dir.exists(file.path(getNamespaceInfo("regulanet", "path"), "Meta")))
}

forked_backend <- function() {
  skip_without_workers()
  testthat::skip_on_os("windows")
  BiocParallel::MulticoreParam(2, force.GC = FALSE)
}

# Started once for all tests, since each worker has to load the package.
socket_backend <- local({
  backend <- NULL
  function() {
    skip_without_workers()
    if (is.null(backend)) {
      backend <<- BiocParallel::SnowParam(2, exportglobals = FALSE)
      withr::defer(BiocParallel::bpstop(backend), testthat::teardown_env())
    }
    if (!BiocParallel::bpisup(backend)) start_sockets(backend)
    backend
  }
})

start_sockets <- function(backend) {
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::with_envvar(c(R_LIBS = libraries), BiocParallel::bpstart(backend))
}

# The "interactive" cluster goes through a registry on disk as Slurm does, without the waiting.
batchtools_backend <- function(..., folder = tempfile()) {
  skip_without_workers()
  testthat::skip_if_not_installed("batchtools")
  BiocParallel::BatchtoolsParam(
    2,
    cluster = "interactive", exportglobals = FALSE, ...,
    registryargs = BiocParallel::batchtoolsRegistryargs(file.dir = folder)
  )
}

foreach_backend <- function() {
  forked_backend()
  testthat::skip_if_not_installed("doParallel")
  doParallel::registerDoParallel(cores = 2)
  BiocParallel::DoparParam()
}

backends <- list(
  forked = forked_backend, socket = socket_backend, batchtools = batchtools_backend,
  foreach = foreach_backend
)

folder_contents <- function(folder) {
  files <- list.files(folder, full.names = TRUE, all.files = TRUE, no.. = TRUE)
  list(tools::md5sum(files), file.mtime(files))
}

shard_files <- function(folder) {
  list.files(folder, "-[0-9]+[.]rds$", full.names = TRUE)
}

# Whether `is_ready()` came true in time.
wait_until <- function(is_ready, seconds = 60) {
  deadline <- Sys.time() + seconds
  while (!is_ready() && Sys.time() < deadline) Sys.sleep(0.01)
  is_ready()
}

# Runs `code` in a forked process, and kills that once `is_ready()`. Returns NULL if it died so.
kill_when <- function(code, is_ready) {
  testthat::skip_on_os("windows")
  process <- parallel::mcparallel(code, mc.set.seed = FALSE)
  wait_until(is_ready)
  tools::pskill(process$pid, tools::SIGKILL)
  suppressWarnings(parallel::mccollect(process))[[1L]]
}

# What `code` prints in a new R process. `shell` is run first, to set limits.
lines_from_new_session <- function(code, shell = NULL) {
  testthat::skip_if_not(dir.exists(file.path(getNamespaceInfo("regulanet", "path"), "Meta")))
  script <- withr::local_tempfile(fileext = ".R", lines = deparse(substitute(code)))
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "", LANGUAGE = "en"
  )
  system(
    paste(shell, shQuote(file.path(R.home("bin"), "Rscript")), shQuote(script)),
    intern = TRUE
  )
}
