# A projection, not a measurement, of large jobs on up to 1,000 cores. It times a sample of each
# job's shards on one thread, and then deals them out as a scheduler's back end does. It counts the
# set-up before the shards, a worker's start, and reading and merging the results in one process.
# It leaves out the wait in the queue, and takes every core to be as fast as this one.

source("bench/common.R")

internal <- asNamespace("regulanet")
cores <- c(10, 100, 1000)
n_timed <- 8L

cpu_seconds <- function(code) sum(system.time(code, gcFirst = FALSE)[1:2])

# Runs `call` as far as its job called `name`, and returns that job and the time to get there.
capture_job <- function(call, name) {
  stop_at_job <- bquote(if (name == .(name)) {
    rlang::signal("", "job", job = list(shards = shards, data = data, work = work, merge = merge))
  })
  suppressMessages(trace("run_shards", stop_at_job, print = FALSE, where = internal))
  on.exit(suppressMessages(untrace("run_shards", where = internal)))
  seconds <- cpu_seconds(job <- rlang::catch_cnd(suppressMessages(call), "job")$job)
  c(job, setup_seconds = seconds)
}

# Times shards from along the whole job, in order, as one worker would meet them.
time_shards <- function(job) {
  sampled <- unique(round(seq(1, length(job$shards), length.out = n_timed)))
  store <- list(folder = tempdir(), prefix = "shard")
  so_far <- NULL
  times <- data.frame(index = sampled, work = 0, merge = 0)
  for (k in seq_along(sampled)) {
    times$work[[k]] <- cpu_seconds({
      internal$write_shard(store, k, job$work(job$shards[[sampled[[k]]]], job$data, 1L, so_far))
    })
    merge <- function() job$merge(so_far, internal$read_shard(store, k)$value)
    times$merge[[k]] <- best_time(merge, times = 1, min_seconds = 0.02)
    so_far <- merge()
  }
  times
}

start_seconds <- best_time(function() callr::r(function() is.null(loadNamespace("regulanet"))), 1)

project <- function(work, name, call) {
  job <- capture_job(call, name)
  times <- time_shards(job)
  n_shards <- length(job$shards)
  seconds <- stats::approx(times$index, times$work, seq_len(n_shards))$y
  serial_part <- job$setup_seconds + n_shards * mean(times$merge)
  on_cores <- vapply(cores, function(n_workers) {
    shares <- lapply(internal$deal_shards(seq_len(n_shards), n_workers), `[[`, "indices")
    # A worker's first shard has no hint to prune with, like the first one timed.
    slowest <- max(vapply(shares, function(share) sum(seconds[share[-1L]]), 0)) + max(times$work)
    serial_part + start_seconds + slowest
  }, 0)
  one_core <- serial_part + sum(seconds)
  speedups <- stats::setNames(as.list(one_core / on_cores), paste("speed-up on", cores))
  data.frame(
    work,
    shards = n_shards, `seconds a shard` = mean(times$work), `hours on 1 core` = one_core / 3600,
    speedups,
    check.names = FALSE
  )
}

set.seed(1)
y <- rep(c("a", "b"), 50)
x <- matrix(rnorm(100 * 5000), 100, dimnames = list(NULL, paste0("m", 1:5000)))
x[y == "a", 1:20] <- x[y == "a", 1:20] + 0.8
fit <- regulanet(x[, 1:500], y, threads = 1)

cat(sprintf(
  "Projected from measured shard times; no cluster was used. A worker starts in %.1f s.\n\n",
  start_seconds
))
print_table(rbind(
  project(
    "Panels of 4 among 2,000 markers", "Searching panels",
    search_panels(x[, 1:2000], y, size = 4, threads = 1)
  ),
  project(
    "10,000 permutations, 500 markers", "Shuffling labels",
    permutation_test(fit, times = 10000, threads = 1)
  ),
  project(
    "1,000 bootstraps, 2,000 genes", "Resampling",
    infer_network(x[, 1:2000], bootstrap = 1000, threads = 1)
  ),
  project(
    "RBMs on 5,000 genes", "Training RBMs",
    infer_network(x, method = "rbm", threads = 1)
  )
))
