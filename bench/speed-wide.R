# Every exported function, for each outcome, as users call it: Rscript bench/speed-wide.R [pattern]
# The table has milliseconds on samples x features, and the most memory that a call adds to R's heap
# (which holds the kernels' buffers too). The smallest study is clean. The others have 3% of their
# values missing, and classes have two samples a subject. Scans of all pairs grow with the square of
# the features.

source("bench/common.R")

shapes <- list(
  "40 x 20" = c(40, 20), "96 x 2,000" = c(96, 2000), "96 x 20,000" = c(96, 20000),
  "960 x 2,000" = c(960, 2000), "9,600 x 200" = c(9600, 200)
)

make_study <- function(outcome, n_samples, n_features) {
  set.seed(1)
  is_clean <- n_samples < 50
  study <- if (outcome != "classes") {
    simulate_outcome(outcome, n_samples, n_features)
  } else if (is_clean) {
    simulate_classes(rep(n_samples / 2, 2), n_features, n_shifted = 10)
  } else {
    simulate_classes(rep(n_samples / 6, 3), n_features, n_shifted = 10, replicates = 2)
  }
  if (!is_clean) study$values[sample(length(study$values), 0.03 * length(study$values))] <- NA
  study$samples$tissue <- rep(c("a", "b"), each = 2, length.out = n_samples)
  study
}

for_every_outcome <- alist(
  screen_markers = screen_markers(study, y),
  "screen_markers, by 2 groups" = screen_markers(study, y, by = "tissue"),
  regulanet = regulanet(study, y),
  "regulanet, all 50" = regulanet(study, y, size = "all", candidates = 50),
  "regulanet, ensemble of 25" = regulanet(study, y, ensemble = 25, folds = 0),
  "regulanet, adjusted" = regulanet(study, y, adjust = "tissue"),
  "permutation_test, 2 shuffles" = permutation_test(fit, times = 2),
  predict = predict(fit, cohort),
  "predict, one patient" = predict(fit, patient),
  augment = augment(fit, cohort),
  tidy = tidy(fit),
  glance = glance(fit),
  summary = utils::capture.output(summary(fit)),
  validate_panel = validate_panel(fit, cohort, y),
  explain_prediction = explain_prediction(fit, cohort),
  align_panel = align_panel(fit, cohort$values),
  alternative_panels = alternative_panels(fit),
  marker_table = marker_table(fit),
  required_features = required_features(fit),
  write_report = write_report(fit, file("report.html")),
  "autoplot, drawn" = print(autoplot(fit)),
  write_panel = write_panel(fit, file("panel.json")),
  read_panel = read_panel(file("panel.json"))
)

# Methods that take a panel, or train on every pair, get the first 20 columns.
for_classes <- alist(
  "screen_markers, wilcoxon" = screen_markers(study, y, "wilcoxon"),
  "screen_markers, rewiring" = screen_markers(study, y, "rewiring"),
  "search_panels, 20 markers" = search_panels(few, y),
  "fit_class_networks, 20 markers" = fit_class_networks(few, y),
  "beta_stability, 20 markers" = beta_stability(few, y),
  "compare_classifiers, up to 96 samples" =
    compare_classifiers(capped, y, size = 3, candidates = 10, folds = 2, repeats = 1),
  compare_coefficients = compare_coefficients(fit),
  set_threshold = set_threshold(fit, specificity = 0.5)
)

without_outcome <- alist(
  read_expression = read_expression(file("study.csv")),
  expression_data = expression_data(study$values, study$samples),
  collapse_features = collapse_features(study, by = paste0("g", seq_len(ncol(study)) %/% 2)),
  pseudobulk = pseudobulk(counts, seq_len(nrow(study)) %% 6),
  infer_network = infer_network(study),
  "infer_network, rbm, 20 genes" = infer_network(few, "rbm"),
  "infer_network, bridged_rbm, 20 genes, up to 96 samples" =
    infer_network(capped[, 1:20], "bridged_rbm"),
  "compare_networks, up to 500 genes" = compare_networks(narrow, y),
  "compare_networks, the same by 2 groups" =
    compare_networks(narrow, y, by = "tissue", subject = FALSE),
  validate_network = validate_network(net, known),
  regulons = regulons(net),
  regulator_activity = regulator_activity(edges, study),
  master_regulators = master_regulators(edges, colMeans(study$values, na.rm = TRUE) - 10),
  gene_modules = gene_modules(net),
  as.igraph = as.igraph(net),
  "plot of a network" = plot(net),
  "write_report of a network" = write_report(net, file("network.html")),
  write_network = write_network(net, file("net.graphml"), top = 1e4),
  scale_min_max = scale_min_max(study),
  naive_bayes_direction = naive_bayes_direction(pair[, 1], pair[, 2]),
  simulate_classes = simulate_classes(rep(nrow(study) / 2, 2), ncol(study)),
  simulate_outcome = simulate_outcome("time", nrow(study), ncol(study)),
  simulate_network = simulate_network(nrow(study), ncol(study))
)

calls <- list(
  classes = c(for_every_outcome, for_classes), number = for_every_outcome,
  time = for_every_outcome, none = without_outcome
)
takes_no_data <- c("caret_regulanet", "network_classifier", "panel_size", "regulanet_info")
untimed <- setdiff(getNamespaceExports("regulanet"), unlist(lapply(unlist(calls), all.names)))
stopifnot(untimed %in% takes_no_data)

# What the calls use. Each part is made when it is first needed.
inputs_for <- function(outcome, shape) {
  study <- make_study(sub("none", "classes", outcome), shape[[1]], shape[[2]])
  y <- switch(outcome, number = "score", time = ~ Surv(months, died), "class")
  folder <- tempfile()
  dir.create(folder)
  inputs <- list2env(list(study = study, y = y, file = function(name) file.path(folder, name)))
  parts <- alist(
    few = study[, 1:20], narrow = study[, seq_len(min(ncol(study), 500))],
    capped = study[sort(sample(nrow(study), min(nrow(study), 96))), ],
    fit = regulanet(study, y, positive = if (identical(y, "class")) "A", folds = 2, repeats = 1),
    cohort = expression_data(study$values + 0.01, study$samples),
    patient = colMeans(study$values, na.rm = TRUE)[required_features(fit)],
    counts = array(stats::rpois(length(study$values), 2), dim(study), dimnames(study)),
    net = infer_network(study), known = as.data.frame(net)[seq(1, 100, 3), 1:2],
    edges = data.frame(
      regulator = colnames(study)[seq_len(ncol(study) / 10)], target = colnames(study)
    ),
    pair = stats::na.omit(study$values[, 1:2])
  )
  for (name in names(parts)) do.call(delayedAssign, list(name, parts[[name]], inputs, inputs))
  if (outcome == "none") data.table::fwrite(as.data.frame(study), inputs$file("study.csv"))
  inputs
}

# A slow call is timed once.
measure <- function(call, inputs) {
  mget(intersect(all.vars(call), ls(inputs)), inputs)
  before <- sum(gc(reset = TRUE)[, 2])
  seconds <- system.time(eval(call, inputs), gcFirst = FALSE)[["elapsed"]]
  usage <- gc()
  if (seconds < 1) seconds <- best_time(function() eval(call, inputs), 1, min_seconds = 0.05)
  c(1000 * seconds, sum(usage[, ncol(usage)]) - before)
}

measure_outcome <- function(outcome, pattern) {
  own <- calls[[outcome]][grepl(pattern, names(calls[[outcome]]))]
  found <- lapply(shapes, function(shape) {
    suppressWarnings(suppressMessages(vapply(own, measure, c(0, 0), inputs_for(outcome, shape))))
  })
  data.frame(
    call = names(own), outcome = rep(outcome, length(own)), lapply(found, function(x) x[1, ]),
    peak_mb = do.call(pmax, lapply(found, function(x) x[2, ])), check.names = FALSE
  )
}

grDevices::pdf(NULL)
pattern <- c(commandArgs(TRUE), "")[[1]]
table <- do.call(rbind, lapply(names(calls), measure_outcome, pattern))
if (nzchar(pattern)) print_table(table, 2) else save_table(table, "speed-wide", 2)
