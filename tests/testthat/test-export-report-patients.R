reviewed <- with_seed(1L, {
  n <- c(140, 60)
  y <- rep(c("CN", "AD"), n)
  data.frame(
    diagnosis = y, patient_id = paste0("Name", 1:200),
    age = round(rnorm(200, 68 + 5 * (y == "AD"), 6)),
    sex = rep(c("female", "male"), 100), born = as.Date("1950-01-01") + 1:200,
    origin = c(
      "Atlantis", rep(c("north", "south", "east"), length.out = 137), "Mu", "Mu",
      rep(c("north", "south", "east"), 20)
    ),
    noise_matrix(200, 12) + 1.5 * outer(y == "AD", 1:12 <= 2)
  )
})
reviewed_fit <- with_seed(
  1L, quiet_fit(reviewed, "diagnosis", clinical = c("age", "sex"), repeats = 1)
)
rows_in <- function(tags) {
  rows <- xml2::xml_find_all(xml2::read_html(as.character(htmltools::tagList(tags))), "//tbody/tr")
  cells <- lapply(rows, function(row) xml2::xml_text(xml2::xml_children(row)))
  stats::setNames(lapply(cells, `[`, -1), vapply(cells, `[[`, "", 1))
}

test_that("the patients are described by class, with no id, date or small group", {
  skip_if_not_installed("xml2")
  rows <- rows_in(patients_table(reviewed_fit$study))
  expect_named(
    rows, c("age", "sex: female", "sex: male", "origin: north", "origin: south", "origin: (others)")
  )
  ill <- reviewed$age[reviewed$diagnosis == "AD"]
  expect_identical(rows$age[[1]], sprintf("%g (%g)", signif(mean(ill), 3), signif(sd(ill), 3)))
  expect_identical(rows$`sex: male`, c("30 (50%)", "70 (50%)"))
  expect_identical(rows$`origin: (others)`, c("20 (33%)", "48 (34%)"))
})

test_that("no merged group is small, whatever the labels, and none that is large enough is lost", {
  withr::local_seed(2)
  y <- gl(2, 40)
  is_fit <- function(groups) rowSums(subjects_in(groups, y, NULL) < 5) == 0
  for (round in 1:30) {
    labels <- factor(sample(c(letters[1:6], NA), 80, TRUE, rexp(7)^2))
    groups <- merged_groups(labels, is_fit)
    expect_true(is.null(groups) || all(is_fit(groups)) && !anyNA(groups))
  }
  expect_identical(merged_groups(gl(4, 1, 80), is_fit), gl(4, 1, 80))
  expect_identical(c(subjects_in(gl(1, 80), y, gl(4, 20))), c(2L, 2L))
})

test_that("a subgroup's accuracy is that of its own held-out calls", {
  skip_if_not_installed("xml2")
  rows <- rows_in(subgroup_table(reviewed_fit))
  made <- reviewed_fit$performance$predictions
  made <- made[reviewed$sex[match(made$sample, rownames(reviewed))] == "male", ]
  expect_identical(rows$`sex: male`[[1]], "100")
  expect_match(
    rows$`sex: male`[[2]], percent(mean(tapply(made$predicted == made$truth, made$truth, mean))),
    fixed = TRUE
  )
  expect_length(grep("^age: (up to|over) [67]", names(rows)), 2)
})

test_that("calibration is at the study's prevalence, and the clinical columns are drawn alone", {
  performance <- reviewed_fit$performance
  made <- performance$predictions
  log_odds <- qlogis(made$prob_AD) + qlogis(0.3)
  expected <- coef(glm(made$truth == "AD" ~ 1, binomial, offset = log_odds))
  expect_equal(measure_value(performance, "calibration_intercept"), expected[[1]], tolerance = 1e-5)
  expect_lt(abs(expected), 0.3)
  expect_equal(mean(autoplot(reviewed_fit, "calibration")$data$probability), 0.3, tolerance = 0.1)
  expect_equal(performance$auc - performance$clinical$auc, performance$added_value[["estimate"]])
  expect_match(
    caption_of(drawn(reviewed_fit, "roc")), sprintf("alone \\(AUC %.2f", performance$clinical$auc)
  )
  benefit <- with(
    drawn(reviewed_fit, "decision")$data,
    tapply(net_benefit[threshold == 0.3], strategy[threshold == 0.3], c)
  )
  expect_gt(benefit[["Follow the panel"]], benefit[["Clinical columns alone"]])
  expect_gt(benefit[["Clinical columns alone"]], benefit[["Act on all"]])
})

test_that("tied scores give a diagonal, with the same area", {
  curve <- roc_curves(
    cbind(0, rep(0:1, c(6, 6))), factor(c(1, 1, 1, 1, 2, 2, 1, 1, 2, 2, 2, 2)), rep(1, 12)
  )
  expect_equal(1 - curve$roc$specificity[7:12], c(c(1, 3, 5, 7) / 24, 1 / 3 + c(1, 3) / 6))
  expect_equal(curve$auc, 2 / 3)
})

test_that("a cohort gives the added value, and one of controls its specificity", {
  withr::local_seed(3)
  new <- reviewed
  new[7:18] <- noise_matrix(200, 12) + 1.5 * outer(new$diagnosis == "AD", 1:12 <= 2)
  whole <- validate_panel(reviewed_fit, new, "diagnosis")
  expect_gt(whole$added_value[["lower"]], 0)
  expect_output(print(whole), "markers add")
  controls <- validate_panel(reviewed_fit, new[1:140, ], "diagnosis")
  expect_identical(
    measure_value(controls, "specificity"), mean(predict(reviewed_fit, new[1:140, ]) == "CN")
  )
  expect_identical(controls$measures$measure[!is.na(controls$measures$estimate)], "specificity")
  expect_identical(controls$balanced_accuracy, NA_real_)
  expect_output(print(controls), "only CN, of which")
  expect_refusal(autoplot(controls, "roc"), "two classes")
  path <- withr::local_tempfile()
  write_report(reviewed_fit, path, validation = controls)
  page <- paste(grep("base64", readLines(path), invert = TRUE, value = TRUE), collapse = " ")
  expect_match(page, "only CN, of which")
  expect_no_match(page, "Name[0-9]|Atlantis|<code>|`|[a-z_]\\(\\)")
})

test_that("advice on arguments is left out of a page, and names are not", {
  expect_identical(
    without_code(c(
      "Left out, as ids (`set_aside = FALSE` keeps them): \"a, `b`\".", level_note,
      "The values were logged; `normalise = \"none\"` keeps the values as they are.",
      "Used as features, unless you remove them or name them in `adjust`: \"age\"."
    )),
    c(
      "Left out, as ids: \"a, `b`\".", sub(": `.*", ".", level_note), "The values were logged.",
      "Used as features: \"age\"."
    )
  )
})

test_that("the summary names swapped samples, and a class to detect that was guessed says so", {
  withr::local_seed(4)
  patients <- simulate_classes(c(red = 40, tan = 40), shift = 2.5)
  expect_identical(nrow(summary(quiet_fit(patients, "class"))$suspects), 0L)
  patients$samples$class[c(3, 60)] <- c("tan", "red")
  fit <- quiet_fit(patients, "class")
  expect_setequal(summary(fit)$suspects$sample, c("S3", "S60"))
  expect_output(print(summary(fit)), "S60 +red +tan")
  expect_output(print(fit), "tan is taken as the class to detect only because .* alphabet")
  expect_no_match(
    capture.output(quiet_fit(patients, "class", positive = "tan", folds = 0)), "alphabet"
  )
  expect_no_match(capture.output(reviewed_fit), "alphabet")
  for (control in c("CN", "NC", "HV", "Sham", "Mock")) {
    expect_identical(usual_positive(c("AD", control)), "AD")
  }
})

test_that("figures agree: the cut-off lies on the curve of cohorts, and is not mixed with others", {
  withr::local_seed(5)
  site <- gl(3, 60)
  ill <- runif(180) < c(0.35, 0.5, 0.65)[site]
  x <- noise_matrix(180, 10) + 2 * outer(ill, 1:10 <= 2) + rnorm(3)[site]
  fit <- quiet_fit(x, ill, cohort = site, size = 5)
  locked <- set_threshold(fit, specificity = 0.8)
  for (performance in list(fit$performance, locked$performance)) {
    curve <- roc_steps("TRUE", performance)
    rate <- 1 - performance$specificity[["TRUE"]]
    ends <- curve$sensitivity[findInterval(rate + c(-1e-9, 1e-9), curve$false_positive_rate)]
    expect_true(all(diff(c(ends[[1]], performance$sensitivity[["TRUE"]], ends[[2]])) > -1e-9))
  }
  quoted <- function(fit) grep("smaller panel|smallest panel", capture.output(fit), value = TRUE)
  expect_match(quoted(fit), "%")
  expect_match(quoted(locked), "^Without the locked cut-off[^%]*$")
})

test_that("logistic regression and the lasso are compared, for two classes and for three", {
  skip_if_not_installed("glmnet")
  withr::local_seed(6)
  for (n in list(c(40, 20), c(20, 20, 20))) {
    compare <- function(shift) {
      patients <- simulate_classes(n, 40, 6, shift)
      compare_classifiers(
        patients, "class", size = 5:6, repeats = 1, methods = c("logistic", "lasso")
      )$accuracy
    }
    expect_gt(min(compare(3)$balanced_accuracy), 0.8)
    expect_lt(mean(replicate(3, compare(0)$balanced_accuracy)), 1 / length(n) + 0.1)
  }
})

test_that("the table of patients says when it leaves columns out", {
  withr::local_seed(1L)
  samples <- as.data.frame(noise_matrix(20L, 17L))
  study <- list(values = noise_matrix(20L, 2L), y = gl(2L, 10L), samples = samples)
  expect_match(as.character(patients_table(study)), "first 15 of 17 columns")
})
