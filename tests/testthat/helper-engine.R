# Calls `compute(threads)` under one seed on every instruction set, with one and two threads.
expect_same_on_every_engine <- function(compute) {
  run <- function(simd, threads) {
    withr::with_options(list(regulanet.simd = simd), withr::with_seed(1, compute(threads)))
  }
  reference <- run("baseline", 1)
  for (simd in regulanet_info()$simd_available) {
    testthat::expect_identical(run(simd, 2), reference, label = paste(simd, "on two threads"))
  }
}

# Replaces one of the package's objects until the test ends.
local_internal <- function(name, value, frame = parent.frame()) {
  namespace <- asNamespace("regulanet")
  replace_with <- function(new) {
    rlang::env_binding_unlock(namespace, name)
    assign(name, new, envir = namespace)
    rlang::env_binding_lock(namespace, name)
  }
  old <- get(name, envir = namespace)
  replace_with(value)
  withr::defer(replace_with(old), envir = frame)
}
