# Every call, however odd, gives a valid result or an error of ours. These functions return a line
# for each call that does not.

has_nan <- function(x) {
  if (is.double(x)) {
    return(any(is.nan(x)))
  }
  # A fit's copy of the user's data is as odd as they made it.
  is.list(x) && !inherits(x, c("ggplot", "igraph", "model_spec", "param")) &&
    any(vapply(unclass(x)[!rlang::names2(unclass(x)) %in% c("study", "values")], has_nan, TRUE))
}

# `valid(result)` is a logical vector, named by property. `then(result)` gives more faults.
faults_of <- function(label, code, valid = function(result) TRUE, then = function(result) NULL) {
  faults <- character()
  note <- function(condition) {
    if (!inherits(condition, c("regulanet_error", "regulanet_warning"))) {
      faults <<- c(faults, conditionMessage(condition))
    }
    if (inherits(condition, "warning")) invokeRestart("muffleWarning")
  }
  result <- tryCatch(
    list(withCallingHandlers(suppressMessages(code), warning = note)),
    error = note
  )
  if (!is.list(result)) {
    return(sprintf("%s: %s", label, faults))
  }
  holds <- c("no NaN" = !has_nan(result[[1L]]), valid = valid(result[[1L]]))
  sprintf("%s: %s", label, c(faults, names(holds)[!holds %in% TRUE], then(result[[1L]])))
}

one_of <- function(...) {
  choices <- list(...)
  choices[[sample.int(length(choices), 1L)]]
}

odd_names <- c(
  "HLA-A", "14-3-3 \u03b6", "{x}", "a b", "=1+1", "<&>", "%s", "\"q\"", "\u86cb\u767d", "NULL",
  "class", "weight", "`t`", "a\\b"
)

odd_column <- function(y) {
  n <- length(y)
  noise <- stats::rnorm(n)
  one_of(
    noise, noise, noise + 3 * y, round(noise), rep(7, n), rep(NA_real_, n), as.double(y),
    noise * 1e90, noise * 1e-200, noise + 1e12, exp(8 * noise), c(1, double(n - 1L)),
    replace(noise, y == 1L, NA), replace(noise, y == 1L, 0),
    replace(noise, stats::runif(n) < 0.6, NA), replace(noise, 1L, NaN)
  )
}

# A small study: `x`, `y`, and perhaps `subject` and `adjust`. A `workable` one has enough samples
# and ordinary features, beside its odd ones, for any analysis.
odd_study <- function(workable) {
  sizes <- if (workable) {
    one_of(c(10, 10), c(22, 9), c(9, 12, 10), c(9, 30))
  } else {
    one_of(c(3, 3), c(4, 4), c(5, 5), c(22, 5), c(3, 30), c(6, 6, 6), c(5, 9, 5, 7), c(12, 1))
  }
  codes <- sample(rep(seq_along(sizes), sizes))
  n <- length(codes)
  x <- replicate(one_of(1L, 2L, 3L, 5L, 9L), odd_column(codes))
  if (workable) x <- cbind(matrix(stats::rnorm(3L * n), n), x)
  if (stats::runif(1L) < 0.2) x[, ncol(x)] <- x[, 1L]
  if (stats::runif(1L) < 0.1) x[1L, ] <- NA
  colnames(x) <- one_of(NULL, sample(odd_names, ncol(x)), sample(odd_names, ncol(x)))
  list(
    x = x, y = one_of(codes - 1L, sample(odd_names)[codes], factor(codes, 5:1)),
    subject = one_of(NULL, NULL, stats::ave(codes, codes, FUN = seq_along), sample(n, n, TRUE)),
    adjust = one_of(
      NULL, NULL, NULL, data.frame(batch = rep_len(c("a", "b"), n)),
      data.frame(age = stats::rnorm(n), site = sample(c("a", "b", "c"), n, TRUE, c(10, 10, 1)))
    )
  )
}

feature_names <- function(x) {
  colnames(x) %||% paste0("V", seq_len(ncol(x)))
}

in_unit_range <- function(values) {
  all(values >= 0 & values <= 1 + 1e-12)
}

method_faults <- function(result) {
  generics <- c("summary", "tidy", "glance", "as.data.frame")
  methods <- paste0(generics, ".", class(result)[[1L]])
  methods <- methods[vapply(methods, exists, TRUE, asNamespace("regulanet"))]
  values <- lapply(methods, function(method) {
    faults_of(method, do.call(method, list(result)), then = print_faults)
  })
  c(unlist(values), print_faults(result), plot_faults(result))
}

print_faults <- function(result) {
  faults_of("print", utils::capture.output(print(result)), function(lines) {
    c(numbers = !any(grepl("NaN", lines, fixed = TRUE)))
  })
}

# Drawing is slow, so only some results are drawn, in one of their types.
share_drawn <- 0.1

plot_faults <- function(result) {
  if (stats::runif(1L) > share_drawn || !capabilities("png")) {
    return(NULL)
  }
  type <- sample(names(plots_of(result)), 1L)
  # pdf() has only Latin letters.
  withr::local_png(withr::local_tempfile())
  faults_of(paste("plot", type), is.list(plot(result, type)))
}

file_faults <- function(result) {
  path <- withr::local_tempfile(fileext = one_of(".graphml", ".sif", ".csv", ".tsv", ".gmt"))
  report <- withr::local_tempfile(fileext = ".html")
  c(
    faults_of("write_network", write_network(result, path), function(x) file.exists(path)),
    if (stats::runif(1L) < share_drawn) faults_of("write_report", write_report(result, report))
  )
}

classifier_faults <- function(fit, study) {
  path <- withr::local_tempfile(fileext = ".json")
  classes <- networks_of(fit)$classes
  on_study <- function(f, object, ...) f(object, study$x, ..., adjust = study$adjust)
  c(
    method_faults(fit), file_faults(fit),
    faults_of("predict", on_study(predict, fit), function(called) {
      c(each = length(called) == nrow(study$x))
    }),
    faults_of("forced", on_study(predict, fit, abstain = FALSE), function(called) {
      c(complete = length(called) == nrow(study$x) && !anyNA(called),
        labels = setequal(levels(called), study$y))
    }),
    faults_of("prob", on_study(predict, fit, "prob", abstain = FALSE), function(p) {
      c("sum to 1" = all(abs(rowSums(p) - 1) < 1e-9), names = identical(colnames(p), classes))
    }),
    faults_of("coef", coef(fit), function(a) c(finite = all(is.finite(unlist(a))))),
    faults_of("augment", on_study(augment, fit, abstain = FALSE)$.pred_class, Negate(anyNA)),
    faults_of("as.igraph", as.igraph(fit, class = classes[[1L]])),
    faults_of("validate_panel", on_study(validate_panel, fit, study$y), then = method_faults),
    faults_of("compare_coefficients", on_study(compare_coefficients, fit, study$y)),
    faults_of("explain_prediction", on_study(explain_prediction, fit), then = method_faults),
    faults_of("aligned", on_study(align_panel, fit, one_of(NULL, study$y)), then = print_faults),
    faults_of("required_features", required_features(fit), function(features) {
      c(known = all(features %in% feature_names(study$x)))
    }),
    faults_of("write_panel", write_panel(fit, path)),
    faults_of("read_panel", read_panel(path), function(back) {
      energy <- function(x) try(suppressWarnings(on_study(predict, x, "energy")), silent = TRUE)
      c("round trip" = identical(c(energy(back)), c(energy(fit))))
    })
  )
}

# A number or a time that goes with the classes of an odd study.
odd_outcome <- function(study) {
  codes <- match(study$y, unique(study$y))
  n <- length(codes)
  number <- one_of(
    codes + stats::rnorm(n), codes, 1e12 * stats::rnorm(n), exp(9 * stats::rnorm(n)),
    pmax(stats::rnorm(n), 0), 1e-9 * stats::runif(n)
  )
  event <- one_of(rep(1, n), stats::runif(n) < 0.5, codes == 1L)
  one_of(number, survival::Surv(abs(number), event))
}

outcome_faults <- function(fit, study, y) {
  path <- withr::local_tempfile(fileext = ".json")
  on_study <- function(f, object, ...) f(object, study$x, ..., adjust = study$adjust)
  c(
    method_faults(fit), file_faults(fit),
    faults_of("forced", on_study(predict, fit, abstain = FALSE), function(called) {
      c(complete = length(called) == nrow(study$x) && all(is.finite(called)))
    }),
    faults_of("survival", on_study(predict, fit, "survival", times = 0:1), function(survival) {
      c(shares = in_unit_range(survival[!is.na(survival)]))
    }),
    faults_of("augment", rev(on_study(augment, fit))[1:2]),
    faults_of("validate_panel", on_study(validate_panel, fit, y), then = method_faults),
    faults_of("explain_prediction", on_study(explain_prediction, fit), then = method_faults),
    faults_of("aligned", on_study(align_panel, fit, one_of(NULL, y)), then = print_faults),
    faults_of("alternative_panels", alternative_panels(fit)),
    faults_of("permutation_test", permutation_test(fit, 2), then = method_faults),
    faults_of("write_panel", write_panel(fit, path)),
    faults_of(
      "read_panel", read_panel(path), function(back) c(same = identical(coef(back), coef(fit)))
    )
  )
}

# For each function that takes a study, a random call of it, as a function of the study.
study_calls <- list(
  regulanet = function(study, call) {
    method <- one_of("shrunk", "shrunk", "linear", "nonlinear")
    faults_of(
      "regulanet",
      call(
        regulanet, size = one_of(if (method == "shrunk") 1:2 else 2:3, 2:6, 2, "all"),
        candidates = one_of(2, 4, 20), method = method, ensemble = one_of(1, 1, 1, 3),
        include = one_of(NULL, NULL, feature_names(study$x)[1L]), folds = one_of(0, 2, 3),
        repeats = 1
      ),
      function(fit) {
        estimates <- fit$performance[c("balanced_accuracy", "interval", "auc")]
        c(panel = length(fit$panel) > 0L && all(fit$panel %in% feature_names(study$x)),
          accuracy = in_unit_range(unlist(estimates)))
      },
      function(fit) {
        c(classifier_faults(fit, study), faults_of("training", compare_coefficients(fit)),
          faults_of("set_threshold", set_threshold(fit, specificity = 0.5), then = print_faults),
          faults_of("alternative_panels", alternative_panels(fit)),
          faults_of("marker_table", marker_table(fit)),
          faults_of("permutation_test", permutation_test(fit, 2), then = method_faults))
      }
    )
  },
  other_outcomes = function(study, call) {
    testthat::skip_if_not_installed("survival")
    y <- odd_outcome(study)
    outcome <- if (inherits(y, "Surv")) "time" else "number"
    c(
      faults_of("screen", call(screen_markers, y = y, outcome = outcome), then = plot_faults),
      faults_of(
        outcome,
        call(
          regulanet, y = y, outcome = outcome, size = one_of(1:3, 2, "all"),
          ensemble = one_of(1, 1, 1, 3), folds = one_of(0, 2, 3), repeats = 1,
          clinical = one_of(NULL, NULL, data.frame(stage = sample(3, nrow(study$x), TRUE)))
        ),
        then = function(fit) outcome_faults(fit, study, y)
      )
    )
  },
  fit_class_networks = function(study, call) {
    method <- one_of("shrunk", "linear", "nonlinear")
    faults_of(
      paste("fit_class_networks", method),
      call(fit_class_networks, method = method, bias = method != "shrunk" && one_of(TRUE, FALSE)),
      then = function(fit) classifier_faults(fit, study)
    )
  },
  screen_markers = function(study, call) {
    method <- one_of("rpm", "wilcoxon", "rewiring")
    faults_of(method, call(screen_markers, method = method, permutations = 5), function(table) {
      c(markers = all(table$marker %in% feature_names(study$x)) && !anyDuplicated(table$marker),
        p = in_unit_range(c(table$p_value, table$q_value)))
    }, plot_faults)
  },
  search_panels = function(study, call) {
    method <- one_of("shrunk", "linear", "nonlinear")
    faults_of(
      paste("search_panels", method),
      call(search_panels, size = one_of(1:3 + (method != "shrunk"), 2, 2:9), method = method),
      function(found) {
        c(sizes = identical(lengths(found$panels$markers), found$panels$size),
          scores = in_unit_range(c(found$panels$score / 2, found$panels$loocv_accuracy)))
      },
      method_faults
    )
  },
  compare_classifiers = function(study, call) {
    peers <- Filter(rlang::is_installed, peer_packages)
    method <- sample(c(classifier_methods, names(peers)), 2L)
    faults_of(
      paste("compare_classifiers", toString(method)),
      call(compare_classifiers, size = 2:3, folds = 3, repeats = 1, methods = method),
      function(compared) c(accuracy = in_unit_range(compared$accuracy$balanced_accuracy)),
      method_faults
    )
  },
  beta_stability = function(study, call) {
    faults_of("beta_stability", call(beta_stability, subject = NULL), then = method_faults)
  },
  infer_network = function(study, call) {
    method <- one_of("auto", "modular", "sparse", "rbm", "bridged_rbm")
    genes <- feature_names(study$x)
    maybe <- function(value) if (!grepl("rbm", method)) one_of(NULL, NULL, value)
    some_edges <- function() maybe(cbind(sample(genes, 9, TRUE), sample(genes, 9, TRUE)))
    perturbed <- maybe(sample(c(NA, genes[1L], "unmeasured"), length(study$y), TRUE))
    faults_of(
      paste("infer_network", method),
      call(
        infer_network, y = NULL, subject = NULL, method = method, bootstrap = one_of(0, 0, 2),
        direction = one_of(NULL, "asymmetry", "naive_bayes", "none"),
        regulators = one_of(NULL, NULL, genes[1L]), max_edges = one_of(1, Inf),
        known = some_edges(), allowed = some_edges(), perturbed = perturbed,
        time = maybe(stats::runif(length(study$y)))
      ),
      function(net) {
        c(genes = all(c(net$edges$regulator, net$edges$target) %in% c(genes, perturbed)),
          finite = all(is.finite(c(net$edges$score, net$edges$weight))))
      },
      function(net) {
        known <- cbind(genes[1L], genes[2L])
        c(method_faults(net), file_faults(net), faults_of("regulons", regulons(net)),
          faults_of("gene_modules", gene_modules(net)),
          faults_of("regulator_activity", regulator_activity(net, study$x)$values),
          faults_of("validate_network", validate_network(net, known), then = method_faults))
      }
    )
  },
  compare_networks = function(study, call) {
    method <- one_of("auto", "modular", "rbm", "bridged_rbm")
    genes <- feature_names(study$x)
    faults_of(
      paste("compare_networks", method),
      call(
        compare_networks, method = method, permutations = 5, fdr = one_of(0.5, 1),
        regulators = one_of(NULL, NULL, genes[1L]), max_edges = one_of(1, Inf)
      ),
      function(compared) {
        c(genes = all(c(compared$changes$regulator, compared$changes$target) %in% genes),
          kinds = all(compared$changes$change %in% change_kinds))
      },
      function(compared) {
        c(method_faults(compared), file_faults(compared),
          faults_of("by gene", as.data.frame(compared, by = "gene")))
      }
    )
  },
  small_functions = function(study, call) {
    x <- study$x
    on_values <- function(f, ...) call(f, y = NULL, subject = NULL, adjust = NULL, ...)
    genes <- sample(odd_names[1:2], ncol(x), replace = TRUE)
    c(
      faults_of("scale_min_max", replace(on_values(scale_min_max), is.na(x), 0), function(scaled) {
        c(shape = identical(dim(scaled), dim(x)), range = in_unit_range(scaled))
      }),
      faults_of("naive_bayes_direction", naive_bayes_direction(x[, 1L], x[, ncol(x)])),
      faults_of(
        "collapse_features",
        collapse_features(x, genes, one_of("mean", "sum", "highest")),
        then = function(data) faults_of("summary", summary(data))
      )
    )
  }
)

# The `faults`, and the share of the calls that `reached` a result: a refusal shows little.
try_studies <- function(name, seeds) {
  reached <- logical()
  faults <- lapply(seeds, function(seed) {
    set.seed(seed)
    study <- odd_study(workable = seed %% 4L != 0L)
    call <- function(f, ...) {
      reached <<- c(reached, FALSE)
      result <- do.call(f, Filter(Negate(is.null), utils::modifyList(study, list(...))))
      reached[[length(reached)]] <<- TRUE
      result
    }
    sprintf("seed %d, %s", seed, study_calls[[name]](study, call))
  })
  list(faults = unlist(faults), reached = mean(reached))
}
