# Replays the calls that record-calls.R saved, and fails if a result differs or an entry point has
# none. It needs only base R, and runs from the package's root. Arguments: the shared object or the
# name of a loaded one, the folder of calls, and optionally "torture" for gctorture(), or "foreign"
# for another platform. There each call runs on every instruction set, on one and two threads. The
# results must have the same bits as each other, but may show another exp() and log().

arguments <- commandArgs(TRUE)
is_foreign <- "foreign" %in% arguments
dll <- getLoadedDLLs()[[arguments[[1L]]]]
routines <- getDLLRegisteredRoutines(if (is.null(dll)) dyn.load(arguments[[1L]]) else dll)$.Call

# An entry point that takes an engine takes it last.
sources <- paste(unlist(lapply(Sys.glob("src/ffi_*.c"), readLines)), collapse = " ")
with_engine <- regmatches(
  sources, gregexpr("ffi_\\w+(?=\\(SEXP [^)]*engine\\))", sources, perl = TRUE)
)[[1L]]

engines <- list()
if (is_foreign) {
  most <- .Call(routines$ffi_engine_in_use, c(2L, 3L))
  cat(sprintf("%d instruction set(s), on up to %d thread(s)\n", most$isa, most$threads))
  if (most$threads < 2L) stop("This check needs two threads.")
  engines <- Map(c, 1:2, rep(seq_len(most$isa), each = 2L))
}

# One describes the machine, and the other's answer depends on earlier calls.
routines <- routines[!names(routines) %in% c("ffi_engine_in_use", "ffi_hold_child_signal")]

# The record is read afresh each time, since a call may write to its arguments.
replay <- function(path, engine = NULL) {
  record <- readRDS(path)
  if (!is.null(engine)) record$arguments[[length(record$arguments)]] <- engine
  call <- as.call(c(list(.Call, routines[[record$name]]), lapply(record$arguments, enquote)))
  if (!is.null(record$state)) {
    assign(".Random.seed", record$state, globalenv()) # nolint: object_name_linter.
  }
  gctorture("torture" %in% arguments)
  on.exit(gctorture(FALSE))
  eval(call)
}

compare <- function(path) {
  record <- readRDS(path)
  value <- replay(path)
  for (engine in if (record$name %in% with_engine) engines) {
    if (!identical(replay(path, engine), value)) {
      cat(sprintf("%s: differs on set %d, %d thread(s)\n", basename(path), engine[2L], engine[1L]))
      return("different")
    }
  }
  if (identical(value, record$value)) {
    return("identical")
  }
  differences <- all.equal(value, record$value, tolerance = 1e-10)
  if (isTRUE(differences)) {
    return("close")
  }
  writeLines(paste0(basename(path), ": ", differences))
  "different"
}

files <- list.files(arguments[[2L]], "[.]rds$", full.names = TRUE)
files <- files[sub("-.*", "", basename(files)) %in% names(routines)]
outcomes <- table(
  factor(sub("-.*", "", basename(files)), names(routines)),
  factor(vapply(files, compare, ""), c("identical", "close", "different"))
)
print(outcomes[outcomes[, "identical"] < rowSums(outcomes), , drop = FALSE])
print(colSums(outcomes))
n_accepted <- rowSums(outcomes[, c("identical", if (is_foreign) "close"), drop = FALSE])
failed <- names(routines)[n_accepted == 0L | n_accepted < rowSums(outcomes)]
if (length(failed) > 0L) stop("Not reached, or not the same: ", toString(failed))
