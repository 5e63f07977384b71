# What the readers say about the things that they change or set aside.

# For a message: the first few, quoted, and a count of the rest.
quote_some <- function(names, most = 8L) {
  shown <- toString(encodeString(as.character(utils::head(names, most)), quote = "\""))
  n_more <- length(names) - most
  if (n_more > 0L) paste(shown, "and", format_count(n_more), "more") else shown
}

count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

# A sentence with the count of `noun`, or NULL where there is none.
describe_any <- function(template, n, noun) {
  if (isTRUE(n > 0)) sprintf(template, count_of(n, noun))
}

# One line of a report, or nothing if there are no names.
note_names <- function(what, names) {
  if (length(names) > 0L) paste0(what, ": ", quote_some(names), ".")
}

# A note that may name samples. Its own name says the same without them, for what is shared.
note_samples <- function(what, names) {
  if (length(names) > 0L) {
    stats::setNames(note_names(what, names), paste0(what, ": ", format_count(length(names)), "."))
  }
}

# All the notes in one message. They hold users' names, so they are not templates.
report_notes <- function(notes) {
  if (length(notes) > 0L) {
    lines <- stats::setNames(sprintf("{notes[[%d]]}", seq_along(notes)), rep("i", length(notes)))
    inform(lines, class = "regulanet_message_input")
  }
}

# The readers say what they change or set aside through signal_notes(), from any depth. with_notes()
# gives the `value` of some code, and the `notes` that it added. Notes to `tell` become a message
# if no caller collects them.
signal_notes <- function(..., tell = FALSE) {
  notes <- c(...)
  send <- function() {
    rlang::signal("", "regulanet_notes", notes = notes)
    if (tell) report_notes(notes)
  }
  if (length(notes) > 0L) withRestarts(send(), regulanet_noted = function() NULL)
}

with_notes <- function(code) {
  notes <- character()
  value <- withCallingHandlers(code, regulanet_notes = function(added) {
    notes <<- c(notes, added$notes)
    invokeRestart("regulanet_noted")
  })
  list(value = value, notes = notes[!duplicated(notes)])
}

note_aside <- function(what, titles, note = note_names) {
  note(paste(what, "(`measurements` undoes this)"), titles)
}

note_kind <- function(label, kind, kinds, n_samples, has_zeros = FALSE) {
  read <- sprintf(
    "Read as %s: %s values of %s%s.", label, quote_some(kind), count_of(n_samples, "sample"),
    if (has_zeros) ", with zeros as missing" else ""
  )
  paste(c(read, note_other_kinds(kind, kinds)), collapse = " ")
}

note_other_kinds <- function(kind, kinds) {
  if (length(kinds) > 1L) sprintf("`intensity` may also be %s.", quote_some(setdiff(kinds, kind)))
}
