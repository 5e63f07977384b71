# Sends shards to a started back end in batches, and merges what comes back. Results are saved as
# they come and merged in order, so few are held at a time.

# Long enough to hide a round trip, and short enough that a lost worker loses little.
batch_seconds <- 1

run_batches <- function(job, pending, backend, threads, store, progress) {
  if (is_scheduler(backend) && is.null(store)) {
    store <- list(folder = tempfile("shards", backend$registry$file.dir), prefix = "")
    dir.create(store$folder)
    on.exit(unlink(store$folder, recursive = TRUE, expand = FALSE))
  }
  merger <- new_merger(job, pending, store, progress)
  if (is_scheduler(backend) || inherits(backend, "DoparParam")) {
    # These answer only once all is done, so each worker takes one batch. A scheduler's workers
    # share a file system, and save for themselves.
    batches <- end_shards_on_failure(backend, NULL, BiocParallel::bplapply(
      deal_shards(pending, BiocParallel::bpnworkers(backend)), run_batch,
      job = job, threads = threads, store = if (is_scheduler(backend)) store, BPPARAM = backend
    ))
    for (batch in batches) merger$add(batch)
  } else {
    stream_batches(job, pending, backend, threads, merger, progress)
  }
  merger$finish()
}

# Deals back and forth, which evens out the batches when shards grow or shrink along the job.
deal_shards <- function(pending, n_workers) {
  turns <- rep_len(c(seq_len(n_workers), rev(seq_len(n_workers))), length(pending))
  lapply(unname(split(pending, turns)), function(indices) list(indices = indices))
}

# Each free worker takes the next batch, so none idles behind a slow one, and gets the data once.
# Batches at most double, since shards may grow dearer, and shrink towards the end so that the
# workers finish together. After an error there are no more.
stream_batches <- function(job, pending, backend, threads, merger, progress) {
  # If a signal cuts short R's wait for any worker, it reads from the first, for ever if that one is
  # idle. The signal comes whenever a child process ends, such as a worker of the previous job.
  was_held <- .Call(ffi_hold_child_signal, TRUE)
  on.exit(.Call(ffi_hold_child_signal, was_held))
  size <- 1
  take <- function() {
    share <- ceiling(length(pending) / (2 * BiocParallel::bpnworkers(backend)))
    indices <- utils::head(pending, min(size, share))
    pending <<- pending[-seq_along(indices)]
    if (length(indices) > 0L) list(indices = indices, hint = merger$hint())
  }
  receive <- function(n_received, batch) {
    size <<- ceiling(length(batch$indices) * min(2, batch_seconds / max(batch$seconds, 1e-3)))
    if (any(are_errors(batch$conditions))) pending <<- NULL
    merger$add(batch)
    n_received + 1L
  }
  processes <- end_shards_on_failure(backend, NULL, local_processes(backend))
  progress$restart()
  end_shards_on_failure(backend, processes, BiocParallel::bpiterate(
    take, run_batch,
    job = job, threads = threads, REDUCE = receive, init = 0L, BPPARAM = backend
  ))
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
    is_saved = !is.null(store), seconds = clock_seconds() - start
  )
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
    # Filed under the shard that failed, so that the first error is the one a serial run would meet.
    last <- min(length(batch$results) + 1L, length(batch$indices))
    conditions[[batch$indices[[last]]]] <<- batch$conditions
    for (k in seq_along(batch$results)) {
      index <- batch$indices[[k]]
      if (!batch$is_saved) write_shard(store, index, batch$results[[k]])
      if (is.null(store)) waiting[index] <<- batch$results[k]
      is_in[[index]] <<- TRUE
      progress$step(NULL, computed = !batch$is_saved)
    }
    advance()
  }
  finish <- function() {
    signal_conditions(unlist(conditions, recursive = FALSE))
    if (n_merged < n_shards) explain_failure(stop("Some shards never came back."))
    so_far
  }
  advance()
  list(add = add, finish = finish, hint = function() if (takes_hint(job)) so_far)
}

# A plain list of results prunes nothing, and would only grow with every batch sent.
takes_hint <- function(job) {
  !identical(job$merge, append_result) && !"..." %in% names(as.list(job$work))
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
# worker, or leaves a scheduler's jobs running. So those jobs and the shards on this machine are
# ended first; after a lost worker, so are the other `processes`, which bpstop() would not reach.
# The first cause is raised, as tidying up fails too.
end_shards_on_failure <- function(backend, processes, code) {
  cause <- NULL
  end_shards <- function(condition) {
    signal <- if (inherits(condition, "interrupt")) tools::SIGINT else tools::SIGTERM
    if (is.null(cause)) tools::pskill(setdiff(as.integer(processes), Sys.getpid()), signal)
    if (is.null(cause) && is_scheduler(backend)) cancel_jobs(backend$registry)
    cause <<- cause %||% condition
  }
  failure <- rlang::catch_cnd(classes = c("error", "interrupt"), {
    value <- withCallingHandlers(code, error = end_shards, interrupt = end_shards)
  })
  if (inherits(cause, "interrupt")) rlang::interrupt()
  if (is.null(failure)) value else explain_failure(stop(cause))
}

cancel_jobs <- function(registry) {
  rlang::local_options(batchtools.verbose = FALSE)
  # Some of batchtools' local clusters cannot cancel, and that must not hide why the job ended.
  try(batchtools::killJobs(reg = registry), silent = TRUE)
}
