# A store keeps one job's finished shards, a file each: `list(folder, prefix, version)`, or NULL.
# A file is an ordinary RDS record followed by a checksum of its name and bytes, so that a file
# that is cut short, altered or renamed counts as absent and is never unserialised.

checksum_size <- 32L

record_path <- function(store, key) {
  file.path(store$folder, paste0(store$prefix, key, ".rds"))
}

checksum <- function(path, bytes) {
  charToRaw(md5_of(c(charToRaw(basename(path)), bytes)))
}

# MD5 is the same in every version of R, so a checkpoint outlives an upgrade.
md5_of <- function(bytes) {
  file <- tempfile()
  on.exit(unlink(file))
  # A short write would give the checksum of other bytes.
  tryCatch(writeBin(bytes, file), warning = function(cause) {
    abort("The temporary folder {.path {tempdir()}} seems to be full.", parent = cause)
  })
  unname(tools::md5sum(file))
}

# `list(format_version, value)`, or NULL.
read_record <- function(path) {
  size <- file.size(path)
  if (is.na(size) || size <= checksum_size) {
    return(NULL)
  }
  connection <- file(path, "rb")
  on.exit(close(connection))
  bytes <- readBin(connection, "raw", size - checksum_size)
  if (identical(readBin(connection, "raw", checksum_size), checksum(path, bytes))) {
    unserialize(bytes)
  }
}

# The file takes its name only once it is whole.
write_record <- function(path, value, version) {
  bytes <- serialize(list(format_version = version, value = value), NULL)
  partial <- paste0(path, ".", Sys.getpid(), ".part")
  on.exit(unlink(partial, expand = FALSE))
  problem <- rlang::catch_cnd(classes = c("warning", "error"), {
    writeBin(c(bytes, checksum(path, bytes)), partial)
    file.rename(partial, path)
  })
  if (!is.null(problem)) {
    abort_checkpoint(c(
      "Finished work could not be saved in {.path {dirname(path)}}.",
      x = "{conditionMessage(problem)}",
      i = "The folder needs free space and, under a scheduler, every node must be able to reach it."
    ))
  }
}

read_shard <- function(store, index) {
  if (!is.null(store)) read_record(record_path(store, index))
}

write_shard <- function(store, index, result) {
  if (!is.null(store)) write_record(record_path(store, index), result, store$version)
}
