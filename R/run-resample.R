# Folds and shuffles that keep a subject's samples together. `y` is a factor, and `subject` is
# NULL or a factor.

# Numbers the distinct labels in the order of their first use.
first_seen_codes <- function(labels) {
  labels <- unclass(labels)
  match(labels, unique.default(labels))
}

subject_codes <- function(y, subject) {
  if (is.null(subject)) seq_along(y) else first_seen_codes(subject)
}

# Subjects by classes: how many samples each subject has in each class.
subject_class_counts <- function(y, codes) {
  n_subjects <- max(codes)
  matrix(tabulate(codes + n_subjects * (as.integer(y) - 1L), n_subjects * nlevels(y)), n_subjects)
}

# The number of subjects that have a sample in each class.
subjects_per_class <- function(y, subject) {
  if (!is.null(subject)) {
    y <- y[!duplicated(subject_codes(y, subject) + length(y) * (unclass(y) - 1))]
  }
  `names<-`(as.double(tabulate(y, nlevels(y))), levels(y))
}

# A row a subject, in order of first appearance.
subject_means <- function(values, subject) {
  leads <- !duplicated(subject)
  if (all(leads)) {
    return(values)
  }
  codes <- match(subject, subject[leads])
  # Averaging differences keeps a constant marker exactly constant.
  lead_values <- values[leads, , drop = FALSE]
  lead_values + rowsum(values - lead_values[codes, , drop = FALSE], codes) / tabulate(codes)
}

# Each sample's fold, from 1 to `folds`, with every class spread as evenly as its subjects allow.
assign_folds <- function(y, subject, folds) {
  codes <- subject_codes(y, subject)
  counts <- subject_class_counts(y, codes)
  has_class <- counts > 0L
  shuffled <- sample.int(nrow(counts))
  # Subjects of small classes go first, while every fold is still open to them.
  need <- drop(has_class %*% (1 / colSums(has_class)))
  .Call(ffi_deal_folds, counts, shuffled[order(-need[shuffled])], folds, engine())[codes]
}

# Class codes under the null, as a samples-by-`times` integer matrix. Subjects that lie in one
# class exchange their labels whole; a subject that spans classes has its own labels shuffled.
shuffle_labels <- function(y, subject, times) {
  labels <- as.integer(y)
  codes <- subject_codes(y, subject)
  spans <- codes %in% codes[labels != labels[match(codes, codes)]]
  whole <- match(codes[!spans], unique(codes[!spans]))
  whole_labels <- labels[!spans][!duplicated(whole)]
  if (!any(spans)) {
    n <- length(whole_labels)
    orders <- matrix(vapply(rep.int(n, times), sample.int, integer(n)), n)
    return(matrix(whole_labels[orders[whole, ]], length(labels)))
  }
  within <- which(spans)[order(codes[spans])]
  shuffle <- function(time) {
    shuffled <- labels
    shuffled[!spans] <- whole_labels[sample.int(length(whole_labels))][whole]
    shuffled[within] <- labels[within][order(codes[within], sample.int(length(within)))]
    shuffled
  }
  matrix(vapply(seq_len(times), shuffle, labels), length(labels))
}

count_units <- function(y, subject, rows = seq_along(y)) {
  if (is.null(subject)) {
    return(length(rows))
  }
  units <- first_seen_codes(subject)
  if (!is.null(y)) units <- units + as.double(length(units)) * first_seen_codes(y)
  sum(!duplicated(units[rows]))
}

# For each sample, so that the classes weigh the same, and together as much as they are worth.
class_weights <- function(y, subject) {
  subjects <- subjects_per_class(y, subject)
  subjects <- subjects[subjects > 0L]
  balanced_size(subjects) / (length(subjects) * tabulate(y)[y])
}

# The size of the study with equal classes that compares them as precisely.
balanced_size <- function(class_sizes) {
  length(class_sizes)^2 / sum(1 / class_sizes)
}
