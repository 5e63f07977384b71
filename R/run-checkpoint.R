# A checkpoint is a folder that holds a store for each job of one call. The files' names say whose
# they are, so there is no index to lose:
#   regulanet<format version>-job<number in the call>-<fingerprint>-<shard number or "start">.rds
# The "start" record is the random state with which the call began.

checkpoint_file_pattern <- "^regulanet[0-9]+-job[0-9]+-[0-9a-f]+-([0-9]+|start)[.]rds(.+[.]part)?$"
checkpoint_format_version <- 6L

abort_checkpoint <- function(message, .envir = parent.frame()) {
  abort(message, class = "regulanet_error_checkpoint", .envir = .envir)
}

# The state of the checkpoint of the call in `frame`: an environment, since it counts the jobs.
open_checkpoint <- function(checkpoint, frame) {
  folder <- check_checkpoint_folder(check_string(checkpoint))
  # Of several formats, the latest.
  first_start <- rev(list.files(folder, "-job1-.*-start[.]rds$", full.names = TRUE))[1L]
  saved_state <- read_record(first_start)$value
  # A session with no seed asks for no particular random numbers, so it takes up the first run's.
  if (is.null(random_state())) {
    if (is.null(saved_state)) set.seed(NULL) else set_random_state(saved_state)
  }
  rewind_unless_finished(frame, random_state())
  list2env(parent = emptyenv(), list(
    folder = folder, n_jobs = 0L, random_state = random_state(),
    other_seed_file = if (!is.null(saved_state) && !identical(saved_state, random_state())) {
      first_start
    }
  ))
}

# A call that does not finish uses up no random numbers, so typing it again resumes it.
rewind_unless_finished <- function(frame, state) {
  force(state)
  unfinished <- new.env()
  rewind <- function(value) if (identical(value, unfinished)) set_random_state(state)
  do.call(on.exit, list(bquote(.(rewind)(returnValue(.(unfinished)))), add = TRUE), envir = frame)
}

check_checkpoint_folder <- function(folder) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  if (!dir.exists(folder) || file.access(folder, 2L) != 0L) {
    abort_checkpoint(c(
      "{.arg checkpoint} must be a folder that you can write to.",
      x = "{.path {folder}} {if (file.exists(folder)) 'is not one' else 'cannot be created'}."
    ))
  }
  files <- list.files(folder)
  foreign <- files[!grepl(checkpoint_file_pattern, files)]
  if (length(foreign) > 0L) {
    abort_checkpoint(c(
      "{.arg checkpoint} must be a folder of its own.",
      x = "{.path {folder}} holds other files, such as {.file {utils::head(foreign, 3L)}}.",
      i = "Give a new or empty folder."
    ))
  }
  if (any(as.double(sub("^regulanet([0-9]+)-.*", "\\1", files)) > checkpoint_format_version)) {
    abort_checkpoint(c(
      "The {.arg checkpoint} folder {.path {folder}} is in a later version's format.",
      i = "Update {.pkg regulanet} to resume it, or give a new folder."
    ))
  }
  normalizePath(folder, winslash = "/")
}

next_job_store <- function(checkpoint, job, format_1_data) {
  checkpoint$n_jobs <- checkpoint$n_jobs + 1L
  files_of <- function(start) list.files(checkpoint$folder, paste0("^regulanet", start))
  store_of <- function(prefix, version) {
    list(folder = checkpoint$folder, prefix = prefix, version = version)
  }
  # Files of an earlier format serve if they are of this very job, wherever it then came in the
  # call. Others may only be out of date, so they are passed over, not refused.
  for (version in rev(seq_len(checkpoint_format_version - 1L))) {
    if (length(files_of(paste0(version, "-"))) == 0L) next
    data <- if (version == 1L) format_1_data else job$data
    own <- fingerprint(replace(job, "data", list(data)))
    if (length(released <- files_of(sprintf("%d-job[0-9]+-%s-", version, own))) > 0L) {
      return(store_of(sub("[^-]+$", "", released[[1L]]), version))
    }
  }
  start <- sprintf("%d-job%d-", checkpoint_format_version, checkpoint$n_jobs)
  store <- store_of(paste0("regulanet", start, fingerprint(job), "-"), checkpoint_format_version)
  files <- files_of(start)
  if (!all(startsWith(files, store$prefix))) abort_other_run(checkpoint)
  if (is.null(read_shard(store, "start"))) write_shard(store, "start", checkpoint$random_state)
  unlink(file.path(store$folder, files[endsWith(files, ".part")]), expand = FALSE)
  store
}

abort_other_run <- function(checkpoint) {
  start <- checkpoint$other_seed_file
  restore <- paste0(".Random.seed <- readRDS(", deparse(start), ")$value")
  abort_checkpoint(c(
    "The {.arg checkpoint} folder {.path {checkpoint$folder}} belongs to another run.",
    x = "That run had other data, settings or random numbers.",
    i = "Nothing in it was changed. Repeat that call to resume it, or give a new folder.",
    i = if (!is.null(start)) {
      "If the call is the same, first use that run's {.fn set.seed}, or type {.code {restore}}."
    }
  ))
}

# Stands for everything that decides a job's results.
fingerprint <- function(job) {
  inputs <- job[c("name", "shards", "data", "seeds")]
  inputs <- rapply(inputs, describe_function, classes = "function", how = "replace")
  # Version 2 writes equal values alike however R holds them, compactly or in full.
  bytes <- serialize(inputs, NULL, xdr = FALSE, version = 2L)
  r_version_bytes <- 7:10
  bytes[r_version_bytes] <- as.raw(0L)
  md5_of(bytes)
}

# A user's function, such as `candidates`, serialises differently once R has compiled it or its
# surroundings have changed. It is known by its code and by the user's objects that it names.
describe_function <- function(fun, seen = character()) {
  names <- if (!is.primitive(fun)) setdiff(codetools::findGlobals(fun), seen)
  objects <- lapply(names, function(name) {
    object <- get0(name, environment(fun))
    if (!is.function(object)) {
      object
    } else if (!is.primitive(object) && !isNamespace(environment(object))) {
      describe_function(object, c(seen, names))
    }
  })
  list(deparse(fun, control = "digits17"), objects)
}
