# `write(file)` fills a scratch file that then takes the place of `path`, so that a failure leaves
# what was there. `write` must signal a short write, as write_utf8() does.
write_whole_file <- function(path, write) {
  path <- path.expand(check_string(path))
  target <- link_target(path)
  if (!dir.exists(dirname(target)) || dir.exists(target)) {
    abort("{.arg path} must be a file in a folder that exists, not {.file {path}}.")
  }
  replaces <- file.exists(target)
  if (replaces && file.access(target, 2L) != 0L) abort("{.file {path}} is read-only.")
  scratch <- tempfile("regulanet", dirname(target))
  on.exit(unlink(scratch, expand = FALSE))
  refuse <- function(cause) abort("Could not write {.file {path}}.", parent = cause)
  tryCatch(
    {
      file.create(scratch)
      # Before anything is written, so that private contents are never open to others.
      if (replaces) Sys.chmod(scratch, file.mode(target), use_umask = FALSE)
      write(scratch)
      file.rename(scratch, target)
    },
    error = refuse,
    warning = refuse
  )
}

# The file that a link leads to, whether or not it exists yet.
link_target <- function(path, most_links = 40L) {
  target <- Sys.readlink(path)
  if (is.na(target) || !nzchar(target)) {
    return(path)
  }
  if (most_links == 0L) abort("The link {.file {path}} leads in a circle.")
  if (!startsWith(target, "/")) target <- file.path(dirname(path), target)
  link_target(target, most_links - 1L)
}

# R's connections report a full disk, on writing or on closing.
write_utf8 <- function(lines, file) {
  writeLines(enc2utf8(lines), file, useBytes = TRUE)
}
