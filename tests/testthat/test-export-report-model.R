skip_if_not_installed("xml2")

html_table_of <- function(node) {
  cells <- function(path) xml2::xml_text(xml2::xml_find_all(node, path))
  titles <- cells(".//th")
  table <- as.data.frame(matrix(cells(".//td"), ncol = length(titles), byrow = TRUE))
  stats::setNames(utils::type.convert(table, as.is = TRUE), titles)
}

written_steps <- function(fit) {
  page <- xml2::read_html(as.character(model_section(networks_of(fit))), encoding = "UTF-8")
  lapply(xml2::xml_find_all(page, "//li"), function(item) {
    list(text = xml2::xml_text(xml2::xml_find_first(item, "p")), table = html_table_of(item))
  })
}

# What a reader does with the page and a pocket calculator. `patient` is a named list.
read_by_hand <- function(steps, patient) {
  x <- unlist(Filter(is.numeric, patient[names(patient) != "age"]))
  term <- function(title) {
    parts <- strsplit(title, " is | \u00d7 ")[[1]]
    if (grepl(" is ", title)) patient[[parts[1]]] == parts[2] else prod(c(x, age = patient$age, Constant = 1)[parts])
  }
  for (step in steps) {
    says <- function(words) grepl(words, step$text, fixed = TRUE)
    number_after <- function(words) as.double(sub(paste0(".*", words, "([0-9.e-]*[0-9]).*"), "\\1", step$text))
    table <- step$table
    markers <- intersect(c(table$Marker, names(table)), names(x))
    if (says("of these references that lie below")) {
      x[] <- rowMeans(outer(x, x[table$Reference], ">") + outer(x, x[table$Reference], "==") / 2)
    } else if (says("Leave out the")) {
      logs <- if (says("take log2")) log2(x + number_after("take log2[(]x [+] ")) else x
      gaps <- sort(logs[table$Reference] - table$Usual)
      n_out <- number_after("Leave out the ")
      level <- mean(gaps[(n_out + 1):(length(gaps) - n_out)])
      x <- if (says("Subtract L")) x - level else log2(x / 2^level + number_after("L [+] "))
    } else if (says("cycles")) {
      x <- number_after("from ") - pmin(x, number_after("up to "))
    } else if (says("stretch")) {
      if (!is.null(table$Site)) table <- table[table$Site == patient$site, ]
      x[table$Marker] <- table$Stretch * x[table$Marker] + table$Shift
    } else if (says("subtract its entry")) {
      x[markers] <- x[markers] - colSums(table[markers] * (vapply(table$Term, term, 0) - table$Mean))
    } else if (says("too low")) {
      x[markers] <- ifelse(is.na(x[markers]), table$Value, x[markers])
    } else if (says("centre")) {
      offset <- x[markers] - table$Centre
      x[markers] <- 1 / (1 + exp(-offset / ifelse(offset < 0, table[[3]], table[[4]])))
    } else if (says("weight")) {
      return(unname(colSums(table[-1] * vapply(table$Term, term, 0))))
    }
  }
}

expect_written <- function(fit, patients, expected) {
  steps <- written_steps(fit)
  found <- sapply(seq_len(nrow(patients)), function(i) read_by_hand(steps, as.list(patients[i, ])))
  testthat::expect_equal(c(t(found)), c(unname(expected)), tolerance = 1e-3)
}

test_that("the written model gives predict()'s odds, through every step", {
  withr::local_seed(1)
  y <- gl(2, 45, labels = c("control", "ill"))
  about <- data.frame(age = rnorm(90, 60 + 5 * (y == "ill"), 8), sex = sample(c("f", "m"), 90, TRUE), site = gl(3, 1, 90, LETTERS[1:3]))
  logs <- noise_matrix(90, 120) / 2 + rep(runif(120, 6, 9), each = 90) + outer(y == "ill", 1:120 <= 3)
  counts <- array(rpois(length(logs), 2^(logs + rnorm(90) / 2)), dim(logs), dimnames(logs))
  absent <- replace(logs, which(y == "control")[1:35], NA)
  check <- function(values, ..., scale = NULL, move = identity) {
    fit <- move(quiet_fit(expression_data(values, about, scale = scale), y, size = 3, folds = 0, ...))
    patients <- data.frame(values, about)[c(1, 50), ]
    odds <- qlogis(predict(fit, patients, "prob", abstain = FALSE)[, "ill"])
    expect_written(fit, patients, odds)
  }
  check(logs, prior = c(9, 1), beta = 2)
  check(counts, normalise = "counts", clinical = c("age", "sex"))
  check(logs + rnorm(90), normalise = "median", adjust = "sex", ensemble = 3)
  check(logs, normalise = "ranks")
  check(logs + as.integer(about$site), cohort = "site", normalise = "none")
  check(absent, include = "m1")
  check(35 - logs[, 1:8], scale = "ct")
  check(logs, move = function(fit) align_panel(fit, 2 * logs + 1))
  three <- fit_class_networks(iris, "Species")
  chances <- predict(three, iris[c(71, 134), ], "prob")
  expect_written(three, iris[c(71, 134), 1:4], log(chances[, -1] / chances[, 1]))
})

test_that("the written model gives predict()'s number and survival", {
  skip_if_not_installed("survival")
  scored <- outcome_examples$scored
  expect_written(outcome_examples$number, scored[1:3, ], predict(outcome_examples$number, scored[1:3, ]))
  timed <- outcome_examples$timed
  fit <- with_seed(1L, quiet_fit(timed, ~ Surv(months, died), clinical = "M2", folds = 0))
  expect_written(fit, timed[1:3, ], predict(fit, timed[1:3, ]))
  baseline <- rev(written_steps(fit))[[1]]$table
  expect_equal(
    exp(-baseline$H * exp(predict(fit, timed[1, ]))),
    c(predict(fit, timed[1, ], "survival", times = baseline$Time)),
    tolerance = 1e-4
  )
})

test_that("a model that would show a patient is not written out", {
  withr::local_seed(2)
  site <- data.frame(site = c("lone", rep(c("a", "b"), length.out = 59)))
  fit <- quiet_fit(simulate_classes(), "class", adjust = site, folds = 0)
  expect_length(written_steps(fit), 0)
  expect_match(as.character(model_section(fit$networks)), "give away")
})
