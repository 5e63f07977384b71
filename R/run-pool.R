# Back ends whose workers stay in touch (forked, socket, MPI). Each free worker takes the next
# batch of shards, so none idles behind a slow one. BiocParallel sends the job's data once a
# worker. Results are saved as they come and merged in order, so few are held at a time.

# Long enough to hide a round trip, and short enough that a lost worker loses little.
batch_seconds <- 1

run_on_pool <- function(job, pending, run, store, progress) {
  backend <- run$backend
  # If a signal cuts short R's wait for any worker, it reads from the first, for ever if that one is
  # idle. The signal comes whenever a child process ends, such as a worker of the previous job.
  was_held <- .Call(ffi_hold_child_signal, TRUE)
  on.exit(.Call(ffi_hold_child_signal, was_held))
  queue <- new_shard_queue(pending, BiocParallel::bpnworkers(backend))
  merger <- new_merger(job, pending, store, progress)
  next_batch <- function() {
    indices <- queue$take()
    if (length(indices) > 0L) list(indices = indices, hint = merger$hint())
  }
  receive <- function(n_received, batch) {
    queue$report(batch)
    merger$add(batch)
    n_received + 1L
  }
  processes <- end_shards_on_failure(NULL, local_processes(backend))
  progress$restart()
  end_shards_on_failure(processes, BiocParallel::bpiterate(
    next_batch, run_batch,
    job = job, threads = run$worker_threads, REDUCE = receive, init = 0L, BPPARAM = backend
  ))
  merger$finish()
}

# Runs in a worker. Results that go to a `store` come back as NULL.
run_batch <- function(batch, job, threads, store = NULL) {
  start <- clock_seconds()
  results <- list()
  keep <- function(result, computed) results <<- append_result(results, if (is.null(store)) result)
  conditions <- collect_conditions(
    job, fold_shards(job, batch$indices, threads, store, batch$hint, keep)
  )
  list(
    indices = batch$indices, results = results, conditions = conditions,
    seconds = clock_seconds() - start
  )
}

# Hands out shards in order. Batches at most double, since shards may grow dearer, and shrink
# towards the end so that the workers finish together. After an error there are no more.
new_shard_queue <- function(pending, n_workers) {
  n_taken <- 0L
  size <- 1
  take <- function() {
    share <- ceiling((length(pending) - n_taken) / (2 * n_workers))
    taken <- pending[n_taken + seq_len(min(size, share))]
    n_taken <<- n_taken + length(taken)
    taken
  }
  report <- function(batch) {
    size <<- ceiling(length(batch$indices) * min(2, batch_seconds / max(batch$seconds, 1e-3)))
    if (has_error(batch$conditions)) n_taken <<- length(pending)
  }
  list(take = take, report = report)
}

# Takes batches in any order, and merges each shard once all before it are in.
new_merger <- function(job, pending, store, progress) {
  n_shards <- length(job$shards)
  is_in <- !seq_len(n_shards) %in% pending
  for (index in which(is_in)) progress$step(NULL, computed = FALSE)
  waiting <- vector("list", n_shards)
  conditions <- vector("list", n_shards)
  n_merged <- 0L
  so_far <- NULL
  advance <- function() {
    while (n_merged < n_shards && is_in[[n_merged + 1L]]) {
      n_merged <<- n_merged + 1L
      so_far <<- if (is.null(store)) {
        job$merge(so_far, waiting[[n_merged]])
      } else {
        fold_shards(job, n_merged, 1L, store, so_far)
      }
      waiting[n_merged] <<- list(NULL)
    }
  }
  add <- function(batch) {
    conditions[[batch$indices[[1L]]]] <<- batch$conditions
    for (k in seq_along(batch$results)) {
      index <- batch$indices[[k]]
      write_shard(store, index, batch$results[[k]])
      if (is.null(store)) waiting[index] <<- batch$results[k]
      is_in[[index]] <<- TRUE
      progress$step(NULL, computed = TRUE)
    }
    advance()
  }
  finish <- function() {
    signal_conditions(unlist(conditions, recursive = FALSE))
    if (n_merged < n_shards) explain_failure(stop("Some shards never came back."))
    so_far
  }
  advance()
  # A plain list of results prunes nothing, and would only grow with every batch sent.
  list(add = add, finish = finish, hint = function() {
    if (!identical(job$merge, append_result)) so_far
  })
}

# The process ids of the workers on this machine.
local_processes <- function(backend) {
  if (!inherits(backend, "SnowParam")) {
    return(NULL)
  }
  workers <- seq_len(BiocParallel::bpnworkers(backend))
  unlist(BiocParallel::bplapply(
    workers, process_on_host, Sys.info()[["nodename"]],
    BPPARAM = backend
  ))
}

process_on_host <- function(worker, host) {
  if (Sys.info()[["nodename"]] == host) Sys.getpid()
}

# Evaluates a call to BiocParallel, which on its way out of an error or an interrupt waits for every
# worker. So the shards under way on this machine are ended first; after a lost worker, so are the
# other workers, which bpstop() would not reach. The first cause is raised, as tidying up fails too.
end_shards_on_failure <- function(processes, code) {
  cause <- NULL
  end_shards <- function(condition) {
    signal <- if (inherits(condition, "interrupt")) tools::SIGINT else tools::SIGTERM
    if (is.null(cause)) tools::pskill(setdiff(as.integer(processes), Sys.getpid()), signal)
    cause <<- cause %||% condition
  }
  failure <- rlang::catch_cnd(classes = c("error", "interrupt"), {
    value <- withCallingHandlers(code, error = end_shards, interrupt = end_shards)
  })
  if (inherits(cause, "interrupt")) rlang::interrupt()
  if (is.null(failure)) value else explain_failure(stop(cause))
}
