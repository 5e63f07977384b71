# The part of a panel file that says how the classifier is used: the class to detect, the cut-off,
# and the summaries that new samples are checked against. Any of them may be absent.
use_fields <- c("positive", "assay", "genes_of", "training", "threshold")

use_record <- function(networks) {
  plain_record(unclass(networks)[intersect(use_fields, names(networks))])
}

restore_use <- function(networks, record) {
  fields <- from_plain_record(record)
  for (name in intersect(use_fields, names(fields))) networks[[name]] <- fields[[name]]
  networks
}
