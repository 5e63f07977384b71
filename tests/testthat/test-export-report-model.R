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

# What a reader does with the page and a pocket calculator, for the step that has these words. `x`
# holds the features, `term()` gives the value of a term, and `number()` reads one from the text.
by_hand <- list(
  "references that lie below" = function(x, table, ...) {
    rowMeans(outer(x, x[table$Reference], ">") + outer(x, x[table$Reference], "==") / 2)
  },
  "Leave out the" = function(x, table, text, number, ...) {
    are_counts <- grepl("take log2", text, fixed = TRUE)
    logs <- if (are_counts) log2(x + number("take log2[(]x [+] ")) else x
    gaps <- sort(logs[table$Reference] - table$Usual)
    level <- mean(gaps[(number("out the ") + 1):(length(gaps) - number("out the "))])
    if (are_counts) log2(x / 2^level + number("L [+] ")) else x - level
  },
  cycles = function(x, number, ...) number("from ") - pmin(x, number("up to ")),
  stretch = function(x, table, patient, ...) {
    if (!is.null(table$Site)) table <- table[table$Site == patient$site, ]
    x[table$Marker] * table$Stretch + table$Shift
  },
  "subtract its effect" = function(x, table, term, ...) {
    effects <- c(tapply(table$Effect * (term(table$Term) - table$Mean), table$Marker, sum))
    x[names(effects)] - effects
  },
  "too low" = function(x, table, ...) {
    replace(x, table$Marker, ifelse(is.na(x[table$Marker]), table$Value, x[table$Marker]))
  },
  centre = function(x, table, ...) {
    offset <- x[table$Marker] - table$Centre
    1 / (1 + exp(-offset / ifelse(offset < 0, table[[3]], table[[4]])))
  },
  weight = function(table, term, ...) unname(colSums(table[-1] * term(table$Term)))
)

read_by_hand <- function(steps, patient) {
  x <- unlist(Filter(is.numeric, patient[names(patient) != "age"]))
  term <- Vectorize(function(title) {
    parts <- strsplit(title, " is | \u00d7 ")[[1]]
    known <- c(x, unlist(Filter(is.numeric, patient)), Constant = 1)
    if (grepl(" is ", title)) as.double(patient[[parts[1]]] == parts[2]) else prod(known[parts])
  })
  for (step in utils::head(steps, -1)) {
    number <- function(words) {
      as.double(sub(paste0(".*", words, "([0-9.e-]*[0-9]).*"), "\\1", step$text))
    }
    work <- by_hand[[Find(function(words) grepl(words, step$text), names(by_hand))]]
    x <- do.call(work, c(step, list(x = x, number = number, term = term, patient = patient)))
  }
  x
}

expect_written <- function(fit, patients, expected) {
  steps <- written_steps(fit)
  found <- sapply(seq_len(nrow(patients)), function(i) read_by_hand(steps, as.list(patients[i, ])))
  testthat::expect_equal(c(t(found)), c(unname(expected)), tolerance = 1e-3)
}

test_that("the written model gives predict()'s odds, through every step", {
  withr::local_seed(1)
  y <- gl(2, 45, labels = c("control", "ill"))
  about <- data.frame(
    age = rnorm(90, 60 + 5 * (y == "ill"), 8), sex = sample(c("f", "m"), 90, TRUE),
    site = gl(3, 1, 90, LETTERS[1:3])
  )
  logs <- noise_matrix(90, 120) / 2 + rep(runif(120, 6, 9), each = 90) +
    outer(y == "ill", 1:120 <= 3)
  counts <- array(rpois(length(logs), 2^(logs + rnorm(90) / 2)), dim(logs), dimnames(logs))
  absent <- replace(logs, which(y == "control")[1:35], NA)
  check <- function(values, ..., scale = NULL, move = identity) {
    fit <- move(
      quiet_fit(expression_data(values, about, scale = scale), y, size = 3, folds = 0, ...)
    )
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
  expect_written(
    outcome_examples$number, scored[1:3, ], predict(outcome_examples$number, scored[1:3, ])
  )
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
