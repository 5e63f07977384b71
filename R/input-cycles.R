# qPCR cycles: non-detects and technical replicates.

# Most runs end here, so a non-detect gets the same value in every file.
last_cycle <- 40
# No run is longer than this, and melting points are higher.
most_cycles <- 60
# Instruments write numbers from here on, such as 999, for a non-detect.
least_cycle_code <- 99

# The last cycle, or the first whole one after all that were measured.
non_detect_cycle <- function(values) {
  max(last_cycle, floor(values[which(values <= most_cycles)]) + 1)
}

# Fills the flagged cells `at`. Those that are no non-detect came before the `stated` cycle, or all.
fill_cycles <- function(values, at, text, is_non_detect = nzchar(text), stated = NA, scale = NULL) {
  usual <- stats::median(values, na.rm = TRUE)
  if (!identical(scale, "ct") && isTRUE(usual < 5 || usual > 45)) {
    first <- match(TRUE, is_undetermined(text))
    abort_at_cell(values, at[[first]], function(value, feature, sample) {
      abort_text_among_numbers(text[[first]], feature, sample)
    })
  }
  early <- ifelse(is.na(stated), min(values, last_cycle, na.rm = TRUE) - 1, stated)
  cycle <- non_detect_cycle(values)
  values[at] <- ifelse(is_non_detect, cycle, early)
  if (any(is_non_detect)) {
    signal_notes(sprintf(
      "Took %s such as %s as cycle %s.", count_of(sum(is_non_detect), "non-detect"),
      quote_some(text[is_non_detect][[1L]]), cycle
    ))
  }
  values
}

# The mean of each group's rows, over the wells with a signal. With none, it is a non-detect.
mean_cycles <- function(values, group) {
  # Some programs write the last cycle itself for a non-detect.
  cycle <- max(last_cycle, ceiling(values[which(values <= most_cycles + 1)]))
  is_detected <- !is.na(values) & values < cycle
  n_detected <- rowsum(is_detected + 0, group, reorder = FALSE)
  means <- rowsum(replace(values, !is_detected, 0), group, reorder = FALSE) / n_detected
  was_run <- rowsum(1 - is.na(values), group, reorder = FALSE) > 0
  replace(means, n_detected == 0, ifelse(was_run, cycle, NA)[n_detected == 0])
}

note_replicates <- function(n_wells, n_values) {
  if (n_wells > n_values) {
    signal_notes(sprintf(
      "Averaged technical replicates, without their non-detects: %s give %s.",
      count_of(n_wells, "well"), count_of(n_values, "value")
    ))
  }
}

names_design <- function(titles) {
  test <- name_test("time([ ._]?point)?|day|week|visit|dose|bio(logical)?[ ._]?(rep.*|set|group)")
  names_class(titles) | names_subject(titles) | test(titles)
}

# Rows that differ in one of these columns are no technical replicates: those named as a design is,
# and any other labels that all rows have, unless they tell wells apart or an instrument wrote them.
design_columns <- function(columns, of_instrument = FALSE) {
  titles <- names(columns)
  is_label <- function(x) is.character(x) && !any(is_empty(x)) && !has_numbers(x)
  of_well <- has_pattern(titles, "(?i)well|^pos|rep|plate|^run") | !nzchar(titles)
  columns[names_design(titles) | vapply(columns, is_label, TRUE) & !of_well & !of_instrument]
}

# Numbers that no well can give. Only differences of cycles, which are small, lie round zero.
is_cycle_code <- function(values) {
  values >= least_cycle_code | values <= 0 & stats::median(values, na.rm = TRUE) >= 20
}

# Only among measurements: in a column of names, "NOCT" is a gene.
has_undetermined <- function(columns) {
  has_word <- function(column) any(is_undetermined(column)) && looks_measured(column)
  any(vapply(columns[kinds_of(columns) == "other"], has_word, TRUE))
}

# Whether a wide table holds cycles: by the user's word, its word for a non-detect, or its headings.
holds_cycles <- function(data, columns, options) {
  if (!is.null(options$scale)) {
    return(options$scale == "ct")
  }
  measured <- columns[!names(columns) %in% c(names(data$samples), names(data$features))]
  has_undetermined(measured) || any(is_undetermined(options$na)) ||
    all(has_pattern(colnames(data), "(?i)^c[tq]([ ._(]|$)|^\\w+[ ._]c[tq]$"))
}

# The technical replicates of a wide table are the rows, and the columns, that share a name.
as_cycles <- function(data, columns, options) {
  if (!holds_cycles(data, columns, options)) {
    return(data)
  }
  is_late <- data$values > most_cycles + 1 & data$values < least_cycle_code
  others <- which(colMeans(is_late, na.rm = TRUE) > 0.5)
  if (length(others) > 0L) {
    signal_notes(note_names("Taken as annotation, being too high for cycles", names(others)))
    data$samples[names(others)] <- as.data.frame(data$values[, others, drop = FALSE])
    if (length(others) == ncol(data)) abort("The values are too high to be qPCR cycles.")
    data <- data[, -others]
  }
  values <- c(data$values)
  codes <- which(is_cycle_code(values))
  values <- fill_cycles(replace(values, codes, NA), codes, as_text(values[codes]), scale = "ct")
  # The rows may go by their wells, which unlike their samples' names are distinct.
  about <- as.list(data$samples)
  is_sample <- as_keys(names(about)) %in% c("sample", "samplename", "sampleid")
  names <- c(Filter(function(x) !anyNA(x), about[is_sample]), list(rownames(data)))[[1L]]
  rows <- group_rows(c(list(names), design_columns(about)))
  if (length(rows$first) < nrow(data)) rownames(data) <- as_text(names)
  targets <- group_rows(list(colnames(data)))
  wells <- c(outer(rows$code, (targets$code - 1) * length(rows$first), `+`))
  note_replicates(length(wells), max(wells))
  merged <- data[rows$first, targets$first]
  merged[["values"]][unique(wells)] <- mean_cycles(values, wells)
  merged$scale <- "ct"
  merged
}

# Gives each well of a long table the mean of its technical replicates, which share its `codes` of
# sample and target. An instrument leaves a non-detect empty, or writes a number that is no cycle.
merge_wells <- function(cells, columns, codes, spec, options) {
  cycles <- cells$numbers
  is_empty <- is.na(cycles) & isTRUE(spec$are_wells) & is.null(options$na)
  none <- setdiff(which(is_empty | is_cycle_code(cycles)), cells$at)
  text <- c(cells$text, rep("No Ct", length(none)))
  cycles <- fill_limits(replace(cycles, none, NA), c(cells$at, none), text, scale = "ct")
  wells <- group_rows(c(codes, design_columns(columns, isTRUE(spec$of_instrument))))
  note_replicates(length(cycles), length(wells$first))
  list(numbers = mean_cycles(cycles, wells$code)[wells$code])
}

# In a data frame that is known to hold cycles, "ND" and the like are non-detects too.
mark_non_detects <- function(frame, features = names(frame)) {
  mark <- function(column) {
    text <- trim_spaces(as.character(column))
    is_late <- limit_side(text) == ifelse(grepl("\\d", text), 1L, -1L)
    if (any(is_late) && looks_measured(column)) replace(text, is_late, "Undetermined") else column
  }
  text <- which(names(frame) %in% features & kinds_of(frame) == "other")
  frame[text] <- lapply(frame[text], mark)
  frame
}
