# Panels for times and numbers beside their peers: Harrell's C for a time, and the correlation with
# the outcome for a number, times 100.
#
# For seeds 1 to 10, each method trains on min(0.67 n, 150) samples, of whole subjects, and is
# tested on the rest. Peers get gaps filled with medians.

source("bench/common.R")
source("bench/accuracy-data.R")
need(c("survival", "survival_cohorts", "continuous", "classes", "unused_survival"), "survival")
surv <- survival::Surv

from_table <- function(table) {
  about <- grepl("^(sample|time|event|outcome|cohort|subject)$|^clinical_", names(table))
  y <- if (is.null(table[["outcome"]])) surv(table$time, table$event) else table$outcome
  list(x = as.matrix(table[!about]), y = y, subject = table[["subject"]])
}

tables_in <- function(folder) {
  files <- list.files(data_file(folder), full.names = TRUE)
  stats::setNames(lapply(files, utils::read.csv), sub("[.]csv[.]gz$", "", basename(files)))
}

lymphoma <- tables_in("survival_cohorts")$dlbcl_lenz
lymphoma <- split(lymphoma, paste0("dlbcl_", lymphoma$cohort))
csf <- read_classes("alzheimer_csf")[-(1:2)]

# The last three share patients, or a study, with sets on which the panels for classes were tuned.
used_sets <- c(
  lapply(c(tables_in("survival"), lymphoma, tables_in("continuous")), from_table),
  list(
    breast_nki = with(
      cran_data("penalized", "nki70.RData"),
      list(x = nki70[-(1:7)], y = surv(nki70$time, nki70$event))
    ),
    gtex_age = with(
      cran_data("omicwas", "GTExsmall.RData")[[1]], list(x = log2(1 + t(Y)), y = X[[1]])
    ),
    csf_amyloid = list(x = csf[names(csf) != "Ab_42"], y = csf$Ab_42)
  )
)

# Never tune on these.
unused_sets <- c(lapply(tables_in("unused_survival"), from_table), list(
  breast_sorlie = with(
    cran_data("ahaz", "sorlie.rda"), list(x = sorlie[-(1:2)], y = surv(sorlie$time, sorlie$status))
  ),
  brain_age = cran_data("care", "lu2004.rda")$lu2004,
  blood_methylation_age = with(
    cran_data("omicwas", "GSE42861small.RData")[[1]], list(x = t(Y), y = C$age)
  )
))

ours <- function(...) {
  function(x, y, new, subject) {
    outcome <- if (is.matrix(y)) "time" else "number"
    fit <- suppressMessages(regulanet(x, y, ..., folds = 0, subject = subject, outcome = outcome))
    predict(fit, new, abstain = FALSE)
  }
}

# `weights_of(x, y, family)` gives each column's.
peer <- function(weights_of) {
  function(x, y, new, subject) {
    medians <- apply(x, 2, stats::median, na.rm = TRUE)
    varies <- which(apply(x, 2, stats::sd, na.rm = TRUE) > 0)
    filled <- function(x) ifelse(is.na(x), medians[col(x)], x)[, varies]
    weights <- suppressWarnings(weights_of(filled(x), y, if (is.matrix(y)) "cox" else "gaussian"))
    c(filled(new) %*% replace(as.double(weights), is.na(as.double(weights)), 0))
  }
}

peers <- list(
  lasso = peer(function(x, y, family) {
    path <- glmnet::glmnet(x, y, family = family, dfmax = 12)
    path$beta[, max(which(path$df <= 6))]
  }),
  top_six = peer(function(x, y, family) {
    is_time <- family == "cox"
    best <- order(
      -abs(stats::cor(x, if (is_time) stats::resid(survival::coxph(y ~ 1)) else y))
    )[1:6]
    fit <- if (is_time) survival::coxph(y ~ x[, best]) else stats::lm(y ~ x[, best])
    replace(double(ncol(x)), best, utils::tail(stats::coef(fit), 6))
  }),
  abess = peer(function(x, y, family) {
    abess::abess(x, y, family = family, support.size = 6, num.threads = 1)$beta[, 1]
  }),
  elastic_net = peer(function(x, y, family) {
    tuned <- glmnet::cv.glmnet(
      x, y, family = family, alpha = 0.1, nfolds = 5, nlambda = 25,
      lambda.min.ratio = if (family == "cox") 0.1 else 0.01
    )
    tuned$glmnet.fit$beta[, max(which(tuned$lambda == tuned$lambda.min), 2)]
  })
)

score_split <- function(seed, set, method) {
  set.seed(seed)
  x <- as.matrix(set$x)
  dimnames(x) <- list(NULL, paste0("m", seq_len(ncol(x))))
  subject <- if (is.null(set$subject)) seq_len(nrow(x)) else match(set$subject, unique(set$subject))
  drawn <- sample(max(subject))
  train <- subject %in% drawn[cumsum(tabulate(subject)[drawn]) <= min(0.67 * nrow(x), 150)]
  called <- method(x[train, ], set$y[train], x[!train, ], set$subject[train])
  if (is.matrix(set$y)) {
    return(survival::concordancefit(set$y[!train], called, reverse = TRUE)$concordance)
  }
  if (stats::sd(called) > 0) stats::cor(set$y[!train], called) else 0
}

set_row <- function(name, set) {
  score <- function(method) 100 * mean(vapply(1:10, score_split, 0, set, method))
  data.frame(
    set = name, study = sub("^dlbcl_.*", "dlbcl_lenz", name),
    outcome = if (is.matrix(set$y)) "time" else "number",
    used_in_design = name %in% names(used_sets), samples = nrow(set$x), features = ncol(set$x),
    default = score(ours()), all_50 = score(ours(size = "all", candidates = 50)),
    Map(function(peer, id) kept_figure("outcomes", name, id, score(peer)), peers, names(peers))
  )
}

sets <- c(unused_sets, used_sets)
save_table(rows_for(set_row, names(sets), sets), "outcomes")
print_summary("outcomes", "wide")
