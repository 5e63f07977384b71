# Back ends that take each worker's whole share of the shards at once.

# Through batchtools (Slurm, SGE, LSF), every job waits in a queue. Workers save each result on the
# shared file system, and this process then merges them one at a time.
run_on_scheduler <- function(job, pending, run, store, progress) {
  backend <- run$backend
  # A registry takes one job. One that was saved stays as it is, and a restart makes the next.
  if (nrow(batchtools::findJobs(reg = backend$registry)) > 0L) {
    explain_failure(BiocParallel::bpstart(BiocParallel::bpstop(backend)))
  }
  if (is.null(store)) {
    store <- list(folder = tempfile("shards", backend$registry$file.dir), prefix = "")
    dir.create(store$folder)
    on.exit(unlink(store$folder, recursive = TRUE, expand = FALSE))
  }
  cancel <- function(condition) cancel_jobs(backend$registry)
  withCallingHandlers(
    run_shares(job, pending, run, store),
    interrupt = cancel, regulanet_error_worker = cancel
  )
  fold_shards(job, seq_along(job$shards), run$threads, store, on_result = progress$step)
}

# foreach's workers may share no file system, so they send their results back.
run_on_foreach <- function(job, pending, run, store, progress) {
  merger <- new_merger(job, pending, store, progress)
  for (share in run_shares(job, pending, run, store = NULL)) merger$add(share)
  merger$finish()
}

run_shares <- function(job, pending, run, store) {
  shares <- deal_shards(pending, BiocParallel::bpnworkers(run$backend))
  reports <- explain_failure(BiocParallel::bplapply(
    lapply(shares, function(indices) list(indices = indices)), run_batch,
    job = job, threads = run$worker_threads, store = store, BPPARAM = run$backend
  ))
  # The error to raise is the one that a serial run would have met first, after all warnings.
  failed_at <- vapply(reports, function(report) report$indices[length(report$results) + 1L], 0L)
  conditions <- do.call(c, lapply(reports[order(failed_at, na.last = FALSE)], `[[`, "conditions"))
  signal_conditions(conditions[order(vapply(conditions, inherits, TRUE, "error"))])
  lapply(reports, replace, "conditions", list(list()))
}

# Deals back and forth, which evens out the shares when shards grow or shrink along the job.
deal_shards <- function(pending, n_workers) {
  unname(split(pending, rep_len(c(seq_len(n_workers), rev(seq_len(n_workers))), length(pending))))
}

# After an interrupt or a lost worker, the other jobs would run on.
cancel_jobs <- function(registry) {
  rlang::local_options(batchtools.verbose = FALSE)
  # Some of batchtools' local clusters cannot cancel, and that must not hide why the job ended.
  try(batchtools::killJobs(reg = registry), silent = TRUE)
}
