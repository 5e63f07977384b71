# Until the caller returns, the package's function of this `name` is an error.
local_forbidden <- function(name, frame = parent.frame()) {
  own <- utils::getFromNamespace(name, "regulanet")
  utils::assignInNamespace(name, function(...) stop(name, "() was called."), "regulanet")
  withr::defer(utils::assignInNamespace(name, own, "regulanet"), frame)
}
