# Starts and stops a BiocParallel back end around a job, and brings back what its workers signal.

# NULL for a back end that would only run in this process.
check_backend <- function(backend) {
  if (is.null(backend)) {
    return(NULL)
  }
  if (isS4(backend)) check_installed("BiocParallel", "for BPPARAM")
  check_class(
    backend, "BiocParallelParam",
    "NULL or a BiocParallel back end, such as BiocParallel::SnowParam(4)",
    name = "BPPARAM"
  )
  if (is_scheduler(backend) || BiocParallel::bpnworkers(backend) > 1L) backend
}

is_scheduler <- function(backend) {
  inherits(backend, "BatchtoolsParam")
}

# Computes the `pending` shards on the workers, and returns the merge of all the job's shards.
run_on_backend <- function(job, pending, run, store, progress) {
  job$version <- getNamespaceVersion("regulanet")
  # Workers started from here must find the packages that this session found.
  libraries <- c(dirname(getNamespaceInfo("regulanet", "path")), .libPaths())
  old_libraries <- Sys.getenv("R_LIBS")
  on.exit(Sys.setenv(R_LIBS = old_libraries))
  Sys.setenv(R_LIBS = paste(unique(libraries), collapse = .Platform$path.sep))
  keep_random_state(with_workers(run$backend, function(workers) {
    # A registry takes one job. One that was saved stays as it is, and a restart makes the next.
    if (is_scheduler(workers) && nrow(batchtools::findJobs(reg = workers$registry)) > 0L) {
      explain_failure(BiocParallel::bpstart(BiocParallel::bpstop(workers)))
    }
    run_batches(job, pending, workers, run$worker_threads, store, progress)
  }))
}

# Calls `use()` on the started back end. One that the user started stays up, unless a worker was
# lost or interrupted: its unread answers would be taken for those of its next job.
with_workers <- function(backend, use) {
  must_stop <- !BiocParallel::bpisup(backend)
  on.exit(if (must_stop) stop_workers(backend))
  if (must_stop) {
    # Stopping can fail, so a copy is started, and the user's own object can run the call again.
    backend <- unserialize(serialize(backend, NULL))
    explain_failure(BiocParallel::bpstart(backend))
  }
  mark <- function(condition) must_stop <<- TRUE
  withCallingHandlers(use(backend), interrupt = mark, regulanet_error_worker = mark)
}

stop_workers <- function(backend) {
  rlang::local_options(BIOCPARALLEL_BATCHTOOLS_REMOVE_REGISTRY_WAIT = 0)
  # Saying goodbye to a worker that has died fails, and must not hide why the job ended.
  try(BiocParallel::bpstop(backend), silent = TRUE)
  # The pool then counts as up, and would fail again, aloud, when R collects it or exits.
  if (inherits(backend, "SnowParam") && BiocParallel::bpisup(backend)) {
    nodes <- BiocParallel::bpbackend(backend)
    for (node in nodes) try(BiocParallel::.close(node), silent = TRUE)
    BiocParallel::bpbackend(backend) <- nodes[0L]
  }
}

# Evaluates a call to BiocParallel, whose own errors mean that a worker is gone or never came.
explain_failure <- function(code) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "regulanet_error")) stop(error)
    abort(
      c(
        "A worker of {.arg BPPARAM} was lost, or could not start.",
        x = "BiocParallel says: {conditionMessage(error)}",
        i = "Each worker needs regulanet installed, and enough memory and time.",
        i = "With {.arg checkpoint}, finished work is kept and the same call resumes."
      ),
      class = "regulanet_error_worker"
    )
  })
}

# Runs in a worker: evaluates `code`, and lists its messages, warnings and error, which
# BiocParallel would otherwise drop or wrap in a class of its own.
collect_conditions <- function(job, code) {
  conditions <- list()
  keep <- function(condition) {
    # A call or a backtrace can hold the whole data set.
    condition[c("call", "trace")] <- NULL
    conditions[[length(conditions) + 1L]] <<- condition
    if (inherits(condition, "warning")) tryInvokeRestart("muffleWarning")
    if (inherits(condition, "message")) tryInvokeRestart("muffleMessage")
  }
  tryCatch(error = keep, withCallingHandlers(warning = keep, message = keep, {
    check_worker_version(job$version)
    code
  }))
  conditions
}

check_worker_version <- function(version) {
  installed <- getNamespaceVersion("regulanet")
  if (version != installed) {
    abort(
      c(
        "The workers of {.arg BPPARAM} must have this session's regulanet, {version}.",
        x = "{Sys.info()[['nodename']]} has {installed}."
      ),
      class = "regulanet_error_worker"
    )
  }
}

are_errors <- function(conditions) {
  vapply(conditions, inherits, TRUE, "error")
}

# Every warning and message comes before the first error.
signal_conditions <- function(conditions) {
  for (condition in conditions[order(are_errors(conditions))]) {
    if (inherits(condition, "error")) {
      condition$call <- user_call()
      stop(condition)
    }
    if (inherits(condition, "warning")) warning(condition) else rlang::cnd_signal(condition)
  }
}
