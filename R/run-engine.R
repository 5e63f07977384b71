instruction_sets <- c("baseline", "avx2", "avx512")

# The last argument of every kernel: the most threads and the widest instruction set to use.
engine <- function(threads = 1L) {
  cap <- getOption("regulanet.simd")
  if (is.null(cap)) {
    return(c(as.integer(threads), length(instruction_sets)))
  }
  cap <- check_choice(cap, instruction_sets, name = "options(regulanet.simd)")
  c(as.integer(threads), match(cap, instruction_sets))
}

#' The instruction set and threads in use
#'
#' The widest instruction set that the processor has is chosen when the package loads. The option
#' `regulanet.simd` (`"baseline"`, `"avx2"` or `"avx512"`) caps it, and `regulanet.threads` sets
#' the default number of threads. Neither changes any result. `"baseline"` is SSE2 on x86-64 and
#' NEON on arm64.
#'
#' @inheritParams regulanet-arguments
#' @return A list of class `regulanet_info`: `simd`, the instruction set in use; `simd_available`,
#'   those that this machine can run; `threads`, the number that a call would start, which is one
#'   without OpenMP or in a forked process; and `openmp`, whether the build has threads.
#' @examples
#' regulanet_info()
#' @export
regulanet_info <- function(threads = getOption("regulanet.threads", 2)) {
  in_use <- .Call(ffi_engine_in_use, engine(check_count(threads, min = 1)))
  structure(
    list(
      simd = instruction_sets[[in_use$isa]],
      simd_available = instruction_sets[seq_len(in_use$widest_isa)],
      threads = in_use$threads,
      openmp = in_use$openmp
    ),
    class = "regulanet_info"
  )
}

#' @export
print.regulanet_info <- function(x, ...) {
  writeLines(c(
    sprintf("Instruction set: %s (available: %s)", x$simd, toString(x$simd_available)),
    sprintf("Threads: %d%s", x$threads, if (x$openmp) "" else " (built without OpenMP)")
  ))
  invisible(x)
}
