odd_arguments <- list(
  NULL, NA, NA_real_, NA_character_, NaN, Inf, -1, 0, 1.5, 1e300, c(2, 3), double(), TRUE,
  c(TRUE, FALSE), "", "{odd}", c("a", "b"), character(), factor("a"), list(), list(1, "a"), sum,
  quote(a + b), y ~ x, emptyenv(), matrix(2), matrix("a", 2L, 2L), array(1, c(2L, 2L, 2L)),
  data.frame(), data.frame(a = 1), as.Date("2020-01-01"), 1i, as.raw(1L)
)

# A valid call of each exported function and method. Files go into the working directory.
valid_calls <- function() {
  set.seed(1)
  data <- simulate_classes(c(8, 8), n_markers = 4, n_shifted = 2)
  labelled <- list(x = data, y = "class")
  quick <- c(labelled, size = 2, folds = 2, repeats = 1)
  fit <- do.call(regulanet, quick)
  net <- infer_network(data)
  genes <- simulate_network(60, 30)
  known <- cbind("M1", "M2")
  write_panel(fit, "fit.json")
  utils::write.csv(as.data.frame(data), "data.csv")
  functions <- list(
    regulanet = quick, compare_classifiers = c(quick, methods = "shrunk"),
    screen_markers = labelled, search_panels = labelled, fit_class_networks = labelled,
    beta_stability = labelled, compare_networks = c(labelled, permutations = 20),
    validate_panel = list(fit = fit, x = simulate_classes(c(3, 3), 4), y = "class"),
    permutation_test = list(fit = fit, times = 1), compare_coefficients = list(fit = fit),
    infer_network = list(x = data), validate_network = list(net = net, known = known),
    naive_bayes_direction = list(a = c(1, 2, 4), b = c(2, 1, 7)), scale_min_max = list(x = data),
    expression_data = list(values = data$values),
    collapse_features = list(x = data), read_expression = list(path = "data.csv"),
    write_network = list(x = net, path = "net.csv"), read_panel = list(path = "fit.json"),
    write_panel = list(fit = fit, path = "new.json"),
    write_report = list(x = net, path = "report.html"), required_features = list(fit = fit),
    set_threshold = list(fit = fit, specificity = 0.5), marker_table = list(fit = fit),
    explain_prediction = list(fit = fit, newdata = data), alternative_panels = list(fit = fit),
    align_panel = list(fit = fit, x = simulate_classes(c(20, 20), 4, n_shifted = 2)),
    regulons = list(net = net), gene_modules = list(net = infer_network(genes)),
    regulator_activity = list(net = genes$edges, x = genes),
    master_regulators = list(net = genes$edges, signature = scale(genes$values)[1L, ]),
    pseudobulk = list(x = matrix(1:24, 6), subject = rep(1:3, 2)),
    simulate_classes = list(), simulate_outcome = list(), simulate_network = list(),
    regulanet_info = list(), caret_regulanet = list(), network_classifier = list(),
    panel_size = list()
  )
  run <- function(name) suppressMessages(do.call(name, functions[[name]]))
  results <- c(list(data, fit, fit$performance, net), lapply(c(
    "compare_classifiers", "search_panels", "fit_class_networks", "beta_stability",
    "compare_networks", "permutation_test", "validate_network", "explain_prediction",
    "master_regulators"
  ), run))
  c(functions, do.call(c, lapply(results, method_calls, data)))
}

method_calls <- function(result, data) {
  methods <- getNamespaceInfo("regulanet", "S3methods")
  # Operators have no named arguments to spoil.
  primitives <- c("dim", "dimnames", "[", "$", "[[", "$<-", "[[<-", "Math", "Ops")
  wanted <- methods[, 2L] == class(result)[[1L]] & !methods[, 1L] %in% primitives
  names <- paste0(methods[wanted, 1L], ".", methods[wanted, 2L])
  lapply(stats::setNames(nm = names), function(name) {
    needed <- list(newdata = data, class = "A")
    c(list(result), needed[names(needed) %in% names(formals(name))])
  })
}

# Spoils one argument at a time, with `n` of the odd values each. A method's object is left alone,
# since R has dispatched on it.
argument_faults <- function(name, arguments, n) {
  spoilt <- setdiff(names(formals(name)), "...")
  if (identical(rlang::names2(arguments)[1L], "")) spoilt <- spoilt[-1L]
  unlist(lapply(spoilt, function(argument) {
    lapply(sample(seq_along(odd_arguments), n), function(odd) {
      arguments[argument] <- odd_arguments[odd]
      label <- sprintf("%s(%s = %s)", name, argument, deparse1(odd_arguments[[odd]]))
      faults_of(label, utils::capture.output(invisible(do.call(name, arguments, quote = TRUE))))
    })
  }))
}

absence_faults <- function(name, arguments) {
  required <- names(Filter(rlang::is_missing, formals(name)))
  unlist(lapply(intersect(required, names(arguments)), function(argument) {
    arguments[[argument]] <- NULL
    faults_of(sprintf("%s() without %s", name, argument), do.call(name, arguments))
  }))
}

# R passes print() arguments of its own, and refuses by itself those of a function without dots.
typo_faults <- function(name, arguments) {
  if (startsWith(name, "print.") || !"..." %in% names(formals(name))) {
    return(NULL)
  }
  faults_of(name, do.call(name, c(arguments, subjcet = 1)), function(result) c(typo = FALSE))
}
