# Replays the calls that record-calls.R saved, and fails if a result differs or an entry point has
# none. It needs only base R. Arguments: the shared object, the folder of calls, and optionally
# "torture" for gctorture(), or "approximate" to allow for another platform's exp() and log().

arguments <- commandArgs(TRUE)
routines <- getDLLRegisteredRoutines(dyn.load(arguments[[1L]]))$.Call
# Their answers depend on earlier calls, or on a file that is gone.
routines <- routines[!names(routines) %in% c("ffi_hold_child_signal", "ffi_count_rows")]

compare <- function(path) {
  record <- readRDS(path)
  call <- as.call(c(list(.Call, routines[[record$name]]), lapply(record$arguments, enquote)))
  if (!is.null(record$state)) {
    assign(".Random.seed", record$state, globalenv()) # nolint: object_name_linter.
  }
  gctorture("torture" %in% arguments)
  value <- eval(call)
  gctorture(FALSE)
  # This one describes the machine.
  if (record$name == "ffi_engine_in_use" || identical(value, record$value)) {
    return("identical")
  }
  if (isTRUE(all.equal(value, record$value, tolerance = 1e-10))) "close" else "different"
}

files <- list.files(arguments[[2L]], "[.]rds$", full.names = TRUE)
files <- files[sub("-.*", "", basename(files)) %in% names(routines)]
outcomes <- table(
  factor(sub("-.*", "", basename(files)), names(routines)),
  factor(vapply(files, compare, ""), c("identical", "close", "different"))
)
print(outcomes)
accepted <- c("identical", if ("approximate" %in% arguments) "close")
n_accepted <- rowSums(outcomes[, accepted, drop = FALSE])
failed <- names(routines)[n_accepted == 0L | n_accepted < rowSums(outcomes)]
if (length(failed) > 0L) stop("Not reached, or not the same: ", toString(failed))
