# A rough time in the largest unit of which it holds at least two.
format_duration <- function(seconds) {
  units <- c(seconds = 1, minutes = 60, hours = 3600, days = 86400, years = 365.25 * 86400)
  unit <- units[max(1L, which(seconds >= 2 * units))]
  amount <- max(1, round(signif(seconds / unit[[1L]], 2)))
  paste(format_count(amount), if (amount == 1) "second" else names(unit))
}

clock_seconds <- function() {
  proc.time()[[3L]]
}

# Counts a job's shards: call `step()` for each, and `close()` at the end; `restart()` leaves the
# time so far out of the pace. A cli bar costs more than a small job does, so it is made only once
# the job has run for as long as cli waits.
new_progress <- function(name, total, quiet) {
  start <- clock_seconds()
  due <- if (quiet) Inf else start + getOption("cli.progress_show_after", 2)
  n_done <- 0L
  n_computed <- 0L
  bar <- NULL
  step <- function(result, computed) {
    n_done <<- n_done + 1L
    n_computed <<- n_computed + computed
    now <- clock_seconds()
    if (now < due || !computed || n_done == total) {
      return()
    }
    is_new <- is.null(bar)
    if (is_new) bar <<- start_bar(name, total)
    # Shards read from a checkpoint say nothing about the pace.
    left <- format_duration((now - start) / n_computed * (total - n_done))
    cli::cli_progress_update(id = bar, set = n_done, status = left, force = is_new)
    due <<- now + 0.2
  }
  list(
    step = step,
    restart = function() start <<- clock_seconds(),
    close = function() if (!is.null(bar)) cli::cli_progress_done(bar)
  )
}

start_bar <- function(name, total) {
  rlang::local_options(cli.progress_show_after = 0)
  cli::cli_progress_bar(
    name,
    total = total, current = FALSE, .auto_close = FALSE,
    format = "{cli::pb_name}{cli::pb_bar} {cli::pb_percent} | {cli::pb_status}left"
  )
}

# Refuses a job that could not finish, and announces one that is long enough to be worth knowing.
# `what` is plain text that gives the size, such as "Searching 1,331,334,000 panels", and is only
# evaluated for a long job. `seconds` is the time on one thread, and `advice` is a cli message.
plan_job <- function(what, seconds, run, advice) {
  threads <- if (is.null(run$backend)) {
    .Call(ffi_engine_in_use, engine(run$threads))$threads
  } else {
    BiocParallel::bpnworkers(run$backend) * run$worker_threads
  }
  seconds <- seconds / threads
  # A job of days must be asked for as one: with a checkpoint or a back end, or inside such a job.
  is_plain <- is.null(run$backend) && is.null(run$checkpoint) && !run$quiet
  if (seconds > if (is_plain) 12 * 3600 else 30 * 86400) {
    abort(c(
      "This job is too large to finish.",
      x = "{what} would take about {format_duration(seconds)}.", i = advice,
      i = "The limit is 12 hours, or 30 days with {.arg checkpoint} or {.arg BPPARAM}."
    ))
  }
  if (!run$quiet && seconds >= 10) {
    inform(
      c(i = "{what}: about {format_duration(seconds)} on this machine."),
      class = "regulanet_message_long_job"
    )
  }
}
