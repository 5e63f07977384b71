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

span <- function(x, show = percent, ...) {
  paste(unique(show(range(x, na.rm = TRUE), ...)), collapse = " to ")
}

# A table from its headings and its cells, row by row.
cells <- function(headings, ...) matrix(c(...), ncol = length(headings), byrow = TRUE, dimnames = list(NULL, headings))

# A row for each named group of studies, and a column for each named method.
mean_table <- function(groups, methods) {
  means <- t(vapply(groups, function(studies) colMeans(studies[methods]), double(length(methods))))
  colnames(means) <- names(methods)
  cbind(Data = names(groups), Studies = vapply(groups, nrow, 0), fixed(means))
}

# The interval is Student's, over studies.
lead_row <- function(label, studies, ours, peer) {
  lead <- studies[[ours]] - studies[[peer]]
  interval <- stats::t.test(lead)$conf.int
  cbind(
    Comparison = label,
    `Lead (95% interval)` = sprintf("%+.1f (%+.1f to %+.1f)", mean(lead), interval[1], interval[2]),
    `Studies lost` = sprintf("%d of %d", sum(lead < 0), length(lead)),
    `Worst loss` = if (any(lead < 0)) fixed(-min(lead)) else ""
  )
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
  mean_table(class_groups(), c(
    regulanet = "default", Lasso = "lasso", `Top 6 + SVM` = "top_svm", Ensemble = "ensemble",
    `50 markers` = "all_50", Forest = "forest", `Elastic net` = "elastic_net"
  ))
}

tables$`classes-lead` <- function() {
  groups <- class_groups()
  rbind(
    lead_row("Not used: regulanet over the lasso", groups[[1]], "default", "lasso"),
    lead_row("Not used: regulanet over top 6 + SVM", groups[[1]], "default", "top_svm"),
    lead_row("Not used: 50 markers over the forest", groups[[1]], "all_50", "forest"),
    lead_row("Not used: 50 markers over the elastic net", groups[[1]], "all_50", "elastic_net"),
    lead_row("Used, omics: regulanet over the lasso", groups[[2]], "default", "lasso")
  )
}

tables$outcomes <- function() {
  mean_table(outcome_groups(), c(
    regulanet = "default", Lasso = "lasso", `Top 6` = "top_six", abess = "abess",
    `50 markers` = "all_50", `Elastic net` = "elastic_net"
  ))
}

tables$`outcomes-lead` <- function() {
  groups <- outcome_groups()
  rbind(
    lead_row("Times, not used: regulanet over the lasso", groups[[1]], "default", "lasso"),
    lead_row("Times, used: the same", groups[[3]], "default", "lasso"),
    lead_row("Numbers, used: the same", groups[[4]], "default", "lasso")
  )
}

tables$transfer <- function() {
  pairs <- results("transfer")
  columns <- c(
    Lasso = "peer", `As given` = "as_given", Aligned = "aligned", `Lasso, 15% cases` = "peer_15",
    `Aligned, 15% cases` = "aligned_15", `Aligned on controls` = "controls",
    `Withheld as given` = "withheld"
  )
  families <- stats::aggregate(pairs[columns], pairs[c("family", "study")], mean, na.rm = TRUE)
  studies <- by_study(families)
  means <- rbind(as.matrix(studies[columns]), colMeans(studies[columns]))
  colnames(means) <- names(columns)
  cbind(Family = c(paste0("`", studies$study, "`"), "**Mean**"), fixed(means))
}

tables$estimates <- function() {
  interval <- results("honesty-interval")
  outcomes <- results("honesty-outcomes")
  added <- results("honesty-added-value")
  locked <- results("threshold")
  locked <- split(locked, locked$group == "not_used")
  locked_rates <- function(sets) {
    sprintf(
      "%.0f%%; reached in %s of splits", mean(c(sets$specificity, sets$sensitivity)),
      percent(mean(c(sets$reached.specificity, sets$reached.sensitivity)))
    )
  }
  batch <- subset(results("adjust"), batch_effect > 0 & class_effect == 0)
  slopes <- vapply(class_groups()[1:2], function(studies) stats::median(studies$slope), 0)
  size <- results("panel-size")
  cells(
    c("Check", "Ideal", "Result", "Benchmark"),
    "Nested balanced accuracy on noise", "50%", span(results("honesty-noise")$mean), "honesty",
    "Its 95% interval covers the true accuracy", "95%", span(interval$coverage), "honesty",
    "Permutation p-values at most 0.05, on noise", "5%",
    span(results("honesty-permutation")$`0.05`), "honesty",
    "Probabilities past 0.9, on noise", "0%", span(results("honesty-probabilities")$`past 0.9`),
    "honesty",
    "The gain over a clinical column covers zero, where nothing is added", "95%",
    span(added$`covers zero`[startsWith(added$design, "nothing")]), "honesty",
    "The interval of C or R squared lies above the truth; below it", "2.5%; 2.5%",
    paste0(span(outcomes$too_high), "; ", span(outcomes$too_low)), "outcomes-honesty",
    "Prediction intervals cover a new patient's number", "95%", span(outcomes$intervals),
    "outcomes-honesty",
    "Observed over expected events", "1", span(outcomes$events, fixed, 2), "outcomes-honesty",
    "The ROC band covers the true curve", "95%", span(unlist(results("roc-band")[-(1:2)])),
    "roc-band",
    "Accuracy from a batch alone: without `adjust`; with it", "50%",
    paste0(percent(batch$unadjusted), "; ", percent(batch$adjusted)), "adjust",
    "True markers in the panel, of 1 to 3 among 200; markers of noise", "100%; 0",
    paste0(span(size$true / size$n_true), "; ", span(size$noise, fixed)), "panel-size",
    "Median calibration slope: real studies not used in design; used", "1",
    paste(fixed(slopes, 2), collapse = "; "), "accuracy",
    sprintf("A rate locked at 90%%: %d real studies not used in design", nrow(locked$`TRUE`)), "90%",
    locked_rates(locked$`TRUE`), "threshold",
    sprintf("The same: %d used in design", nrow(locked$`FALSE`)), "90%",
    locked_rates(locked$`FALSE`), "threshold"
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
    "With a value edited or a sample left out", both(function(rows) sum(!rows$edits[!rows$asked] %in% 0)),
    "Features that a panel of six needs, on average",
    both(function(rows) fixed(mean(rows$needed, na.rm = TRUE))),
    "Accuracy gained by `normalise = \"auto\"`: mean (range)", both(function(rows) {
      gain <- stats::na.omit(rows$auto - rows$none)
      sprintf("%+.1f (%+.1f to %+.1f)", mean(gain), min(gain), max(gain))
    })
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
    paste(fixed(colMeans(by_study(rows)[c("alone", "together")])), collapse = "; ")
  }
  cbind(
    Fault = names(kinds), `Not used in design` = vapply(kinds, shares, "", FALSE),
    `Used in design` = vapply(kinds, shares, "", TRUE)
  )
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
    "Direct edges that are false, in simulations; false or reversed",
    paste0(span(regulons$false_pairs), "; ", span(regulons$false_or_reversed)), "network-regulons",
    "Of the best 1,000 pairs, those that recur in a study's other half",
    sprintf(
      "%s; by Spearman's correlation %s", span(recurrence$regulanet, fixed, 0),
      span(recurrence$spearman, fixed, 0)
    ), "network-regulons",
    "Direct edges that repress, in blood cells",
    with(biology[startsWith(biology$data, "blood"), ], span(repressive / edges, percent, 1)),
    "network-biology",
    "Regulator activity: correlation or AUC, less that of decoupleR's linear model",
    span(activity$regulanet - activity$ulm, fixed, 2), "activity",
    "Master regulators: correlation with viper's scores", span(masters$viper, fixed, 2),
    "master-regulators",
    "Regulators at p < 0.05 with shuffled labels: `master_regulators()`; a screen of activities",
    paste0(span(shuffled$p_05), "; ", span(shuffled$screen_p_05)), "master-regulators",
    "Module scores: median correlation with eigengenes",
    span(results("module-scores")$median_r, fixed, 2), "master-regulators"
  )
}

tables$`false-discoveries` <- function() {
  network <- results("network-null")
  comparison <- results("comparison-null")
  donors <- results("cells-donors")
  donors <- donors[!startsWith(donors$setting, "planted"), ]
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
    row("The same: shifts in mean and variance", comparison[5:6], "comparison-calibration"),
    row(
      "Rewired genes: random splits of real studies",
      results("rewired-genes")$`splits with a finding`, "rewired-genes"
    ),
    row("Cells of 6 to 10 donors' samples, simulated and real", donors[-1], "cells-donors")
  )
}

tables$power <- function() {
  network <- results("network-null")
  planted <- unlist(network[startsWith(network$genes, "planted"), paste(c(15, 30, 100), "samples")])
  donors <- results("cells-donors")
  gained <- donors[startsWith(donors$setting, "planted"), ]
  depth <- split(results("comparison-depth"), ~form)
  genes <- results("rewired-genes")
  cells(
    c("Measure", "Result", "Benchmark"),
    "A correlation of 0.8 is found, with 15; 30; 100 samples",
    paste(percent(planted), collapse = "; "), "network-null",
    "A large change in a pair is found, with 50 to 200 samples",
    span(results("comparison-power")$found), "comparison-calibration",
    "A gained module is found, with 3 or 5 donors a condition: a pair; a gene",
    paste0(span(gained$pairs), "; ", span(gained$genes)), "cells-donors",
    "Real studies whose rewired genes recur between halves more than by chance",
    sprintf("%d of %d", sum(genes$`in both` > genes$`by chance`), nrow(genes)), "rewired-genes",
    "False genes of 200 where only depth differs: from counts; from scaled genes",
    paste0(span(depth$counts$genes, fixed), "; ", span(depth$`scaled genes`$genes, fixed)),
    "comparison-depth"
  )
}

tables$`network-methods` <- function() {
  table <- results("network-methods")
  rule <- sprintf("`%s`, `%s`", table$method, table$direction)
  rows <- lapply(split(table, factor(rule, unique(rule))), function(runs) {
    ratio <- runs$area / runs$chance
    c(fixed(geometric_mean(ratio)), percent(mean(runs$right_way, na.rm = TRUE)), span(runs$right_way))
  })
  headings <- c("Method and direction", "Area over chance", "Arrows right", "Their range")
  `colnames<-`(cbind(names(rows), do.call(rbind, rows)), headings)
}

tables$`classes-published` <- function() {
  groups <- lapply(class_groups()[1:2], function(studies) studies[!is.na(studies$linear), ])
  mean_table(groups, c(Default = "default", `\`linear\`` = "linear", `\`nonlinear\`` = "nonlinear"))
}

# A name that has no summary here shows its file of results whole.
page_table <- function(name) {
  table <- as.matrix(if (name %in% names(tables)) tables[[name]]() else format(results(name)))
  line <- function(cells) paste("|", paste(trimws(cells), collapse = " | "), "|")
  c(line(colnames(table)), paste0(strrep("|---", ncol(table)), "|"), apply(table, 1, line))
}
