# Every exported function, as users call it, on small and large inputs: its time, the most memory
# that it takes in R's heap (which holds the kernels' buffers too), its growth at ten times the
# size, and its time on the narrower instruction sets. Rscript bench/speed-wide.R

source("bench/common.R")

# Two samples a subject and 3% of the values missing, unless `clean`.
make_study <- function(n_samples, n_features, n_classes, clean = FALSE) {
  set.seed(1)
  replicates <- if (clean) 1 else 2
  sizes <- rep(n_samples %/% (replicates * n_classes), n_classes)
  study <- simulate_classes(sizes, n_features, n_shifted = 10, replicates = replicates)
  if (!clean) study$values[sample(length(study$values), 0.03 * length(study$values))] <- NA
  study
}

shapes <- list(
  "20 x 20" = list(20, 20, 2, clean = TRUE),
  "96 x 5,000" = list(96, 5000, 3),
  "96 x 50,000" = list(96, 50000, 3),
  "496 x 100" = list(496, 100, 8),
  "4,992 x 100" = list(4992, 100, 8)
)

# The calls to time on one study. Methods whose cost is in the square of the genes, or that take a
# panel, get the first few columns.
calls_on <- function(study, folder) {
  few <- study[, 1:20]
  narrow <- study[, seq_len(min(ncol(study), 2000))]
  capped <- study[sample(nrow(study), min(nrow(study), 100)), ]
  fit <- regulanet(study, "class", subject = "subject", positive = "A", folds = 2, repeats = 1)
  cohort <- study
  cohort$values <- cohort$values + 0.01
  net <- infer_network(study)
  known <- as.data.frame(net)[seq(1, 100, 3), c("regulator", "target")]
  site <- cohort[rep_len(seq_len(nrow(study)), max(nrow(study), 40)), ]$values
  edges <- data.frame(regulator = colnames(study)[1:2], target = colnames(study))
  if (ncol(study) > 1000) edges$regulator <- colnames(study)[1:200]
  file <- function(name) file.path(folder, name)
  data.table::fwrite(as.data.frame(study), file("study.csv"))
  write_panel(fit, file("panel.json"))
  genes <- rep_len(seq_len(ncol(study) / 2), ncol(study))
  marker <- stats::na.omit(study$values[, 1:2])
  grDevices::pdf(NULL)
  calls <- alist(
    read_expression = read_expression(file("study.csv")),
    collapse_features = collapse_features(study, by = paste0("g", genes)),
    "screen_markers, rpm" = screen_markers(study, "class", subject = "subject"),
    "screen_markers, wilcoxon" = screen_markers(study, "class", "wilcoxon", subject = "subject"),
    "screen_markers, rewiring" = screen_markers(study, "class", "rewiring", subject = "subject"),
    "search_panels, 20 markers" = search_panels(few, "class", subject = "subject"),
    "fit_class_networks, 20 markers" = fit_class_networks(few, "class"),
    "beta_stability, 20 markers" = beta_stability(few, "class"),
    "regulanet, folds = 0" = regulanet(study, "class", subject = "subject", folds = 0),
    "permutation_test, 2 shuffles" = permutation_test(fit, times = 2),
    "compare_classifiers, up to 100 samples" =
      compare_classifiers(capped, "class", size = 3, candidates = 10, folds = 2, repeats = 1),
    predict = predict(fit, cohort, "prob"),
    augment = augment(fit, cohort),
    validate_panel = validate_panel(fit, cohort, "class"),
    compare_coefficients = compare_coefficients(fit),
    explain_prediction = explain_prediction(fit, cohort),
    align_panel = align_panel(fit, site),
    set_threshold = set_threshold(fit, specificity = 0.5),
    alternative_panels = alternative_panels(fit),
    marker_table = marker_table(fit),
    "write_report of a fit" = write_report(fit, file("report.html")),
    "plot of a fit" = plot(fit),
    write_panel = write_panel(fit, file("panel.json")),
    read_panel = read_panel(file("panel.json")),
    infer_network = infer_network(study),
    "infer_network, rbm, 20 genes" = infer_network(few, "rbm"),
    "infer_network, bridged_rbm, 20 genes, up to 100 samples" =
      infer_network(capped[, 1:20], "bridged_rbm"),
    "compare_networks, up to 2,000 genes" = compare_networks(narrow, "class", subject = "subject"),
    validate_network = validate_network(net, known),
    regulons = regulons(net),
    regulator_activity = regulator_activity(edges, study),
    gene_modules = gene_modules(edges),
    "plot of a network" = plot(net),
    write_network = write_network(net, file("net.graphml"), top = 1e4),
    scale_min_max = scale_min_max(study),
    naive_bayes_direction = naive_bayes_direction(marker[, 1], marker[, 2]),
    simulate_classes = simulate_classes(rep(nrow(study) / 2, 2), ncol(study)),
    simulate_network = simulate_network(nrow(study), ncol(study))
  )
  frame <- environment()
  lapply(calls, function(call) function() eval(call, frame))
}

heap_megabytes <- function(run) {
  before <- sum(gc(reset = TRUE)[, 2])
  start <- Sys.time()
  run()
  seconds <- as.double(Sys.time() - start, units = "secs")
  usage <- gc()
  c(seconds = seconds, megabytes = sum(usage[, ncol(usage)]) - before)
}

# A slow call is timed once.
measure <- function(run) {
  once <- heap_megabytes(run)
  if (once[["seconds"]] < 0.5) once[["seconds"]] <- best_time(run, times = 2, min_seconds = 0.05)
  once
}

measure_shape <- function(shape, simd = "avx512") {
  old <- options(regulanet.simd = simd)
  on.exit(options(old))
  folder <- tempfile()
  dir.create(folder)
  suppressWarnings(suppressMessages(
    vapply(calls_on(do.call(make_study, shape), folder), measure, c(0, 0))
  ))
}

results <- lapply(shapes, measure_shape)
milliseconds <- 1000 * sapply(results, function(result) result[1, ])
narrower <- sapply(utils::head(regulanet_info()$simd_available, -1), function(simd) {
  1000 * measure_shape(shapes[[2]], simd)[1, ]
})
print_table(data.frame(
  "call; times in ms" = rownames(milliseconds), milliseconds,
  "10 x features" = milliseconds[, 3] / milliseconds[, 2],
  "10 x samples" = milliseconds[, 5] / milliseconds[, 4],
  "peak MB" = apply(sapply(results, function(result) result[2, ]), 1, max), narrower,
  check.names = FALSE
), digits = 2)
