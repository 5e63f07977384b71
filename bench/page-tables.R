# The tables of docs/benchmarks.md, from the files in bench/results. Figures are averaged within a
# study first, so that each study counts once.

results <- function(name) {
  utils::read.csv(file.path("bench/results", paste0(name, ".csv")), check.names = FALSE)
}

by_study <- function(table, average = mean) {
  numbers <- table[vapply(table, is.numeric, TRUE)]
  stats::aggregate(numbers, list(study = factor(table$study, unique(table$study))), average)
}

geometric_mean <- function(x) exp(mean(log(x)))

fixed <- function(x, digits = 1) ifelse(is.na(x), "", formatC(x, digits, format = "f"))

percent <- function(x, digits = 0) paste0(fixed(100 * x, digits), "%")

# Adding zero turns a negative zero into a plain one.
signed <- function(x, digits = 1) sprintf("%+.*f", digits, round(x, digits) + 0)

span <- function(x, show = percent, ...) {
  paste(unique(show(range(x, na.rm = TRUE), ...)), collapse = " to ")
}

mean_and_span <- function(x, show, ...) sprintf("%s (%s)", show(mean(x), ...), span(x, show, ...))

# A table from its headings and its cells, row by row.
cells <- function(headings, ...) {
  matrix(c(...), ncol = length(headings), byrow = TRUE, dimnames = list(NULL, headings))
}

# A row for each named group of studies, and a column for each named method.
mean_table <- function(groups, methods) {
  means <- t(vapply(groups, function(studies) colMeans(studies[methods]), double(length(methods))))
  colnames(means) <- names(methods)
  cbind(Data = names(groups), Studies = vapply(groups, nrow, 0), fixed(means))
}

# The lead of one method over a peer in each group. The interval is Student's, over studies, and
# fewer than four studies get none.
lead_columns <- function(groups, ours, peer, heading) {
  lead_cells <- function(studies) {
    lead <- studies[[ours]] - studies[[peer]]
    interval <- if (length(lead) >= 4) stats::t.test(lead)$conf.int
    c(
      paste0(signed(mean(lead)), if (!is.null(interval)) sprintf(" (%s)", span(interval, signed))),
      if (any(lead < 0)) sprintf("%d (%.1f)", sum(lead < 0), -min(lead)) else "0"
    )
  }
  `colnames<-`(t(vapply(groups, lead_cells, character(2))), c(heading, "Studies lost (worst)"))
}

class_groups <- function() {
  table <- results("classes")
  groups <- lapply(split(table, table$group), by_study)
  list(
    `Not used in design` = groups$not_used, `Used in design: omics` = groups$used_omics,
    `Used in design: spectra and others` = groups$used_other,
    `Simulated: only correlations differ` = table[table$set == "rewiring", ],
    `Simulated: only spreads differ` = table[table$set == "spread", ]
  )
}

outcome_groups <- function() {
  table <- results("outcomes")
  group <- function(outcome, used) {
    by_study(table[table$outcome == outcome & table$used_in_design == used, ])
  }
  list(
    `Times, not used in design` = group("time", FALSE),
    `Numbers, not used in design` = group("number", FALSE),
    `Times, used in design` = group("time", TRUE), `Numbers, used in design` = group("number", TRUE)
  )
}

tables <- list()

tables$classes <- function() {
  groups <- class_groups()
  cbind(
    mean_table(groups, c(regulanet = "default", Lasso = "lasso", `Top 6 + SVM` = "top_svm")),
    lead_columns(groups, "default", "lasso", "Lead over lasso")
  )
}

tables$outcomes <- function() {
  groups <- outcome_groups()
  methods <- c(regulanet = "default", Lasso = "lasso", `Top 6` = "top_six", abess = "abess")
  cbind(mean_table(groups, methods), lead_columns(groups, "default", "lasso", "Lead over lasso"))
}

tables$wide <- function() {
  classes <- class_groups()[1:3]
  names(classes) <- sub("^(.)", "Classes, \\L\\1", names(classes), perl = TRUE)
  outcomes <- lapply(outcome_groups(), cbind, ensemble = NA, forest = NA)
  methods <- c(
    Ensemble = "ensemble", `50 markers` = "all_50", Forest = "forest", `Elastic net` = "elastic_net"
  )
  groups <- c(classes, outcomes)
  cbind(
    mean_table(groups, methods),
    lead_columns(groups, "all_50", "elastic_net", "50 markers over elastic net")
  )
}

tables$transfer <- function() {
  pairs <- results("transfer")
  columns <- c(
    Unaligned = "as_given", Aligned = "aligned", Lasso = "peer", `Aligned, 15%` = "aligned_15",
    `Lasso, 15%` = "peer_15", `Aligned on controls` = "controls", `Withheld unaligned` = "withheld"
  )
  families <- stats::aggregate(pairs[columns], pairs[c("family", "study")], mean, na.rm = TRUE)
  studies <- by_study(families)
  means <- rbind(as.matrix(studies[columns]), colMeans(studies[columns]))
  colnames(means) <- names(columns)
  cbind(Family = c(paste0("`", studies$study, "`"), "**Mean**"), fixed(means))
}

tables$estimates <- function() {
  outcomes <- results("honesty-outcomes")
  added <- results("honesty-added-value")
  batch <- subset(results("adjust"), batch_effect > 0 & class_effect == 0)
  size <- results("panel-size")
  cells(
    c("Check", "Ideal", "Result", "Benchmark"),
    "Reported balanced accuracy on noise", "50%", span(results("honesty-noise")$mean), "honesty",
    "Its 95% interval covers the true accuracy", "95%", span(results("honesty-interval")$coverage),
    "honesty",
    "Permutation p-values of at most 0.05, on noise", "5%",
    span(results("honesty-permutation")$`0.05`), "honesty",
    "Probabilities past 0.9, on noise", "0%", span(results("honesty-probabilities")$`past 0.9`),
    "honesty",
    "With no gain over a clinical column, its interval covers zero", "95%",
    span(added$`covers zero`[startsWith(added$design, "nothing")]), "honesty",
    "The interval of C or R squared lies above the truth", "2.5%", span(outcomes$too_high),
    "outcomes-honesty",
    "It lies below the truth", "2.5%", span(outcomes$too_low), "outcomes-honesty",
    "Prediction intervals cover a new patient's number", "95%", span(outcomes$intervals),
    "outcomes-honesty",
    "Observed over expected events", "1", span(outcomes$events, fixed, 2), "outcomes-honesty",
    "The ROC band covers the true curve", "95%", span(unlist(results("roc-band")[-(1:2)])),
    "roc-band",
    "Accuracy that a batch alone gives, with `adjust`", "50%",
    sprintf("%s (%s without)", percent(batch$adjusted), percent(batch$unadjusted)), "adjust",
    "True markers that the panel holds, of 1 to 3 among 200", "100%",
    span(size$true / size$n_true), "panel-size",
    "Markers of noise beside them", "0", span(size$noise, fixed), "panel-size"
  )
}

tables$probabilities <- function() {
  locked <- results("threshold")
  locked <- split(locked, locked$group != "not_used")
  both <- function(show) vapply(locked, show, "")
  slopes <- vapply(class_groups()[1:2], function(studies) stats::median(studies$slope), 0)
  cells(
    c("Measure", "Not used in design", "Used in design"),
    "Median calibration slope, omics; below 1 is too confident", fixed(slopes, 2),
    "Studies with a locked cut-off", both(function(sets) format(nrow(sets))),
    "Specificity locked at 90%, on new patients: mean (range)",
    both(function(sets) mean_and_span(sets$specificity, fixed, 0)),
    "Sensitivity, likewise", both(function(sets) mean_and_span(sets$sensitivity, fixed, 0)),
    "Splits in which a locked rate reaches 90%",
    both(function(sets) percent(mean(c(sets$reached.specificity, sets$reached.sensitivity))))
  )
}

tables$inputs <- function() {
  guards <- results("guards")
  both <- function(show) {
    vapply(split(guards, guards$used_in_design), function(rows) as.character(show(rows)), "")
  }
  cells(
    c("Real tables", "Not used in design", "Used in design"),
    "Fitted", both(nrow),
    "Refused, or given a question", both(function(rows) sum(rows$asked)),
    "With a value edited or a sample left out",
    both(function(rows) sum(!rows$edits[!rows$asked] %in% 0)),
    "Features that a panel of six needs, on average",
    both(function(rows) fixed(mean(rows$needed, na.rm = TRUE))),
    "Points of accuracy that normalising gains: mean (range)",
    both(function(rows) mean_and_span(stats::na.omit(rows$auto - rows$none), signed))
  )
}

tables$withheld <- function() {
  table <- results("withheld")
  kinds <- list(
    `No fault` = "^None$", `Another log base` = "^Log base",
    `Logged or unlogged by mistake` = "unlogged|^Logged", `Another unit, by 1,000` = "1,000",
    `A value of -999, or all zeros` = "999|zeros"
  )
  shares <- function(fault, is_used) {
    rows <- table[grepl(fault, table$fault) & (table$group != "not_used") == is_used, ]
    fixed(colMeans(by_study(rows)[c("alone", "together")]))
  }
  rows <- lapply(names(kinds), function(kind) {
    c(kind, shares(kinds[[kind]], FALSE), shares(kinds[[kind]], TRUE))
  })
  headings <- paste0(rep(c("Not used", "Used"), each = 2), c(": alone", ": in a batch"))
  cells(c("Fault", headings), unlist(rows))
}

tables$networks <- function() {
  table <- results("networks")
  areas <- c("chance", "pearson", "genie3", "default")
  rows <- function(sets, label) {
    studies <- by_study(sets[c("study", areas)], geometric_mean)
    ratio <- studies$default / studies$genie3
    rbind(
      if (!is.null(label)) {
        c(sprintf("**%s**", label), "", "", "", "", sprintf("**%.2f**", geometric_mean(ratio)))
      },
      cbind(as.character(studies$study), fixed(as.matrix(studies[areas]), 3), fixed(ratio, 2))
    )
  }
  shown <- rbind(
    rows(table[!table$used_in_design, ], "Real, not used in design"),
    rows(table[table$used_in_design & !table$simulated, ], "Real, used in design"),
    rows(table[table$simulated, ], "Simulated, used in design")
  )
  `colnames<-`(shown, c("Study", "Chance", "Correlation", "GENIE3", "regulanet", "Over GENIE3"))
}

tables$knowledge <- function() {
  known <- results("network-known")
  known <- split(known, known$used_in_design)
  designs <- results("network-designs")
  allowed <- results("network-allowed")
  screen <- results("network-screen")
  gain <- function(with, without) span(with / without, fixed, 2)
  cells(
    c("What is given", "Data", "Times the area without it"),
    "`known`: the edges of half of the targets", "2 real studies not used in design",
    with(known$`FALSE`, gain(known, none)),
    "The same", "5 used in design", with(known$`TRUE`, gain(known, none)),
    "The same, half of it wrong", "All 7", with(do.call(rbind, known), gain(half_wrong, none)),
    "The same, all of it wrong", "All 7", with(do.call(rbind, known), gain(random, none)),
    "`allowed`: motif hits", "Yeast", gain(allowed$area[[2]], allowed$area[[1]]),
    "`perturbed`", "DREAM4", gain(designs$perturbed, designs$knock_outs),
    "`time`", "DREAM4", gain(designs$time, designs$courses),
    "`perturbed`, over a plain z score", "A yeast screen, scored three ways",
    gain(screen$regulanet, screen$z)
  )
}

tables$regulators <- function() {
  networks <- subset(results("networks"), !used_in_design)
  regulons <- subset(results("network-regulons"), shape != "independent")
  recurrence <- results("network-recurrence")
  biology <- unique(results("network-biology")[c("data", "edges", "repressive")])
  activity <- results("activity")
  masters <- results("master-regulators")
  shuffled <- results("master-regulators-shuffled")
  cells(
    c("Measure", "Result", "Benchmark"),
    "Direct edges that are known, in the studies not used in design",
    sprintf(
      "%s; chance is %s", span(networks$direct_known / networks$direct_edges), span(networks$chance)
    ), "network-recovery",
    "Direct edges that are false, in simulations", span(regulons$false_pairs), "network-regulons",
    "Those that are false or reversed", span(regulons$false_or_reversed), "network-regulons",
    "Of the best 1,000 pairs, those that recur in a study's other half",
    sprintf(
      "%s; by Spearman's correlation %s", span(recurrence$regulanet, fixed, 0),
      span(recurrence$spearman, fixed, 0)
    ), "network-regulons",
    "Direct edges that repress, in blood cells",
    with(biology[startsWith(biology$data, "blood"), ], span(repressive / edges, percent, 1)),
    "network-biology",
    "Regulator activity: lead in correlation or AUC over decoupleR's linear model",
    span(activity$regulanet - activity$ulm, signed, 2), "activity",
    "Master regulators: correlation with viper's scores", span(masters$viper, fixed, 2),
    "master-regulators",
    "Master regulators at p < 0.05, with shuffled labels", span(shuffled$p_05), "master-regulators",
    "The same for a screen of activities", span(shuffled$screen_p_05), "master-regulators",
    "Module scores: median correlation with eigengenes",
    span(results("module-scores")$median_r, fixed, 2), "master-regulators"
  )
}

tables$`false-discoveries` <- function() {
  network <- results("network-null")
  comparison <- results("comparison-null")
  donors <- results("cells-donors")
  donors <- donors[!startsWith(donors$setting, "planted"), ]
  shifted <- function(data) comparison[grepl(data, comparison$data, perl = TRUE), 5:6]
  row <- function(check, shares, benchmark) {
    shares <- stats::na.omit(unlist(shares))
    c(check, percent(mean(shares), 1), percent(max(shares), 1), benchmark)
  }
  cells(
    c("Nothing to find", "Mean", "Worst setting", "Benchmark"),
    row(
      "`infer_network()`: 5 to 100 samples; skewed, sparse or gappy values",
      network[!startsWith(network$genes, "planted"), -1], "network-null"
    ),
    row(
      "The same: residuals, unequal depth or noise, random walks",
      results("network-null-awkward")$share, "network-null"
    ),
    row("`method = \"rbm\"`", results("rbm-null")$share_reporting, "rbm"),
    row("`compare_networks()`: shuffled labels", comparison[3:4], "comparison-calibration"),
    row("The same: shifts in mean and variance", shifted("^(?!alon)"), "comparison-calibration"),
    row("Those shifts in unnormalised arrays", shifted("^alon_colon$"), "comparison-calibration"),
    row("The same, with `normalise = \"none\"`", shifted("as given"), "comparison-calibration"),
    row(
      "Rewired genes: random splits of real studies",
      results("rewired-genes")$`splits with a finding`, "rewired-genes"
    ),
    row("Cells of 3 to 6 donors a condition, simulated and real", donors[-1], "cells-donors")
  )
}

tables$power <- function() {
  network <- results("network-null")
  sizes <- paste(c(15, 30, 100), "samples")
  planted <- unlist(network[startsWith(network$genes, "planted"), sizes])
  curves <- split(results("rbm-planted"), ~method)
  donors <- results("cells-donors")
  gained <- donors[startsWith(donors$setting, "planted"), ]
  cells(
    c("Planted", "Found", "Benchmark"),
    "A correlation of 0.8, with 15, 30 and 100 samples", toString(percent(planted)), "network-null",
    "A U-shaped link, with 100 samples", span(curves$auto$u_found), "rbm",
    "The same, by `method = \"rbm\"`", span(curves$rbm$u_found), "rbm",
    "A large change in a pair, with 50 to 200 samples", span(results("comparison-power")$found),
    "comparison-calibration",
    "A gained module, with 3 or 5 donors a condition: one of its pairs", span(gained$pairs),
    "cells-donors",
    "One of its genes", span(gained$genes), "cells-donors"
  )
}

tables$`network-methods` <- function() {
  table <- results("network-methods")
  rule <- sprintf("`%s`, `%s`", table$method, table$direction)
  rows <- lapply(split(table, factor(rule, unique(rule))), function(runs) {
    ratio <- geometric_mean(runs$area / runs$chance)
    c(fixed(ratio), percent(mean(runs$right_way, na.rm = TRUE)), span(runs$right_way))
  })
  headings <- c("Method and direction", "Area over chance", "Arrows right", "Their range")
  `colnames<-`(cbind(names(rows), do.call(rbind, rows)), headings)
}

tables$`classes-published` <- function() {
  groups <- lapply(class_groups()[1:2], function(studies) studies[!is.na(studies$linear), ])
  mean_table(groups, c(Default = "default", `\`linear\`` = "linear", `\`nonlinear\`` = "nonlinear"))
}

tables$speed <- function() {
  topics <- c("panel", "outcomes", "biobank", "search", "network", "compare", "normalise", "read")
  rows <- do.call(rbind, lapply(paste0("speed-", topics), function(name) results(name)[1:5]))
  shown <- c(
    "the ALL study", "a number, 150", "a time, 400 x 4", "classes, 20,000", "a time, 20,000",
    "rpm, 100", "a time, 400 x 20", "one patient", "2 to 6 of 50, noise", "ecoli_m3d",
    "200 x 20,000", "3% gaps", "30000 cells", "2000 genes, 100", "300 genes", "500 regulons",
    "Normalising", "1250 x 20000, features in rows"
  )
  rows <- rows[vapply(shown, function(part) grep(part, rows$work, fixed = TRUE)[[1]], 0), ]
  figure <- function(x) trimws(formatC(signif(x, 2), 2, format = "fg", big.mark = ","))
  cbind(
    Work = gsub("(\\w+[(][)])", "`\\1`", rows$work), Seconds = figure(rows$seconds),
    Peer = gsub("([\\w.:]+[(][)])", "`\\1`", rows$peer, perl = TRUE),
    `Times as fast` = figure(rows$ratio)
  )
}

tables$`cells-on-disk` <- function() {
  table <- results("speed-cells")
  table <- table[table$cells == max(table$cells), ]
  cbind(
    Work = gsub("(\\w+[(][)])", "`\\1`", table$work), Seconds = fixed(table$seconds, 0),
    Reads = fixed(table$reads), GB = fixed(table$process_mb / 1024)
  )
}

# A constant matters if some measure moves by over twice its standard error.
tables$constants <- function() {
  table <- results("constants")
  change <- pmax(abs(table$at_lower - table$at_value), abs(table$at_higher - table$at_value))
  matters <- change > 2 * replace(table$error, is.na(table$error), Inf)
  count <- function(rows) {
    lengths(lapply(split(table$constant[rows], factor(table$file)[rows]), unique))
  }
  cbind(
    File = sprintf("`%s`", names(count(TRUE))), Tuned = count(TRUE),
    `With a clear effect` = count(matters)
  )
}

# A name that has no summary here shows its file of results whole.
page_table <- function(name) {
  table <- as.matrix(if (name %in% names(tables)) tables[[name]]() else format(results(name)))
  line <- function(cells) paste("|", paste(trimws(cells), collapse = " | "), "|")
  c(line(colnames(table)), paste0(strrep("|---", ncol(table)), "|"), apply(table, 1, line))
}
