# Where and how a job runs. Exported functions make one, from their own `threads` argument, before
# any work starts and before they draw any random number.
run_settings <- function(threads, backend = NULL, checkpoint = NULL) {
  threads <- check_count(threads, min = 1)
  # Making a back end, which R may do only now, can draw random numbers.
  backend <- keep_random_state(check_backend(backend))
  list(
    threads = threads,
    backend = backend,
    worker_threads = if (!is.null(backend) && threads_were_given(parent.frame())) threads else 1L,
    checkpoint = if (!is.null(checkpoint)) open_checkpoint(checkpoint, parent.frame()),
    quiet = FALSE
  )
}

threads_were_given <- function(frame) {
  rlang::env_has(frame, "threads") && !eval(quote(missing(threads)), frame)
}

# For a job inside another job's shard: here, and with no progress bar or checkpoint.
run_inside <- function(threads) {
  list(threads = threads, backend = NULL, checkpoint = NULL, quiet = TRUE)
}

# Runs `work(shard, data, threads, so_far)` on each shard, and folds the results in shard order
# with `merge(so_far, result)`, from `so_far = NULL`. The default merge lists them.
#
# name    what the job is, for the progress bar; distinct for each job of one call
# shards  a list of small, plain values, each about 0.1 to 1 second of work where it can be split
#         so; the split must depend on counts of work, not on `run` or an estimate of time
# data    plain values that every shard needs
# work    a function of the package's namespace. `so_far` is the merge of some earlier shards, or
#         NULL: a hint for pruning, which must not change the final result. Work that has `...`
#         in its place is sent none
# random  whether `work` draws random numbers from R; each shard then has its own seed
# format_1_data  what `data` was in format 1, if the shards that it saved are still valid
run_shards <- function(name, shards, data, work, run, merge = append_result, random = FALSE,
                       format_1_data = NULL) {
  job <- list(
    name = name, shards = shards, data = data, work = work, merge = merge,
    seeds = if (random) draw_seeds(length(shards))
  )
  progress <- new_progress(name, length(shards), run$quiet)
  on.exit(progress$close())
  store <- if (!is.null(run$checkpoint)) next_job_store(run$checkpoint, job, format_1_data)
  is_pending <- function(index) is.null(read_shard(store, index))
  pending <- if (!is.null(run$backend)) Filter(is_pending, seq_along(shards))
  # One shard is not worth starting a worker for.
  if (length(pending) > 1L) {
    return(run_on_backend(job, pending, run, store, progress))
  }
  fold_shards(job, seq_along(shards), run$threads, store, on_result = progress$step)
}

# Folds the shards `indices` into `so_far`, in this process. A shard that `store` holds is read,
# and any other is computed and saved there.
fold_shards <- function(job, indices, threads, store = NULL, so_far = NULL, on_result = NULL) {
  for (i in indices) {
    saved <- read_shard(store, i)
    if (is.null(saved)) {
      result <- with_seed(job$seeds[i], job$work(job$shards[[i]], job$data, threads, so_far))
      write_shard(store, i, result)
    } else {
      result <- saved$value
    }
    so_far <- job$merge(so_far, result)
    if (!is.null(on_result)) on_result(result, computed = is.null(saved))
  }
  so_far
}

append_result <- function(so_far, result) {
  c(so_far, list(result))
}
