# What each tuned constant is worth. It is lowered and raised, and the measure that it exists for is
# taken again on the same draws. The results go to bench/results/constants.csv.
#
#   Rscript bench/constants.R [groups or constants, default all]
#   Rscript bench/constants.R --check    # only that the table and the code agree
#
# The table has a row for each result that moved, with the standard error of its larger change.

groups <- c(
  use = "R/outcome-use-constants.R", network = "R/network-method-constants.R",
  outcome = "R/outcome-constants.R", classifier = "src/classify/constants.h",
  prepare = "R/prepare-constants.R", study = "R/study-constants.R"
)
results_file <- "bench/results/constants.csv"

show_value <- function(value) paste(signif(unlist(value), 3), collapse = " ")

# What a file defines between its heading "Tuned" and the next. A list counts field by field.
tuned_in <- function(file) {
  lines <- readLines(file)
  is_heading <- grepl("----", lines)
  lines <- lines[c(FALSE, grepl("^\\W+Tuned", lines[is_heading]))[cumsum(is_heading) + 1]]
  if (endsWith(file, ".h")) {
    lines <- sub("#define (\\w+)", "\\1 <-", grep("^#define", lines, value = TRUE))
  }
  values <- new.env()
  eval(parse(text = lines), values)
  values <- unlist(lapply(as.list(values, sorted = TRUE), function(value) {
    if (is.list(value)) vapply(value, show_value, "") else show_value(value)
  }))
  data.frame(file, constant = sub(".", "$", names(values), fixed = TRUE), value = unname(values))
}

check_table <- function(table, tuned) {
  key <- function(rows) unique(paste(rows$constant, "=", rows$value))
  unmeasured <- setdiff(key(tuned), key(table))
  stale <- setdiff(key(table), key(tuned))
  if (length(unmeasured) > 0) stop("Tuned, but with no row: ", toString(unmeasured), call. = FALSE)
  if (length(stale) > 0) stop("Rows of no tuned constant: ", toString(stale), call. = FALSE)
}

# The entry points of the C code, built anew with one constant changed.
rebuilt_routines <- function(constant, value) {
  copy <- file.path(tempdir(), "src")
  if (!dir.exists(copy)) file.copy("src", tempdir(), recursive = TRUE, copy.date = TRUE)
  header <- groups[["classifier"]]
  lines <- sub(sprintf("^(#define %s ).*", constant), sprintf("\\1%f", value), readLines(header))
  writeLines(lines, file.path(tempdir(), header))
  built <- file.path(tempfile(), paste0("regulanet", .Platform$dynlib.ext))
  dir.create(dirname(built))
  callr::rcmd("SHLIB", c("-o", built, list.files(copy, "[.]c$")), wd = copy, fail_on_status = TRUE)
  unclass(getDLLRegisteredRoutines(dyn.load(built))$.Call)
}

with_constant <- function(constant, value, measure) {
  path <- strsplit(constant, "$", fixed = TRUE)[[1]]
  changed <- mget(path[[1]], inner, ifnotfound = list(NULL))
  if (startsWith(constant, "RN_")) {
    changed <- rebuilt_routines(constant, value)
  } else {
    changed[[path]] <- value
  }
  assign_all <- function(values) {
    Map(utils::assignInNamespace, names(values), values, "regulanet")
    # The table of outcomes is built once, with the constants of the time.
    assign("built", NULL, environment(inner$outcome_kinds))
  }
  before <- mget(names(changed), inner)
  on.exit(assign_all(before))
  assign_all(changed)
  take(measure)
}

# A measure gives a number for each run, named by what it is. NA is a run that does not count.
take <- function(measure) {
  set.seed(1)
  suppressMessages(suppressWarnings(measure()))
}

compare <- function(constant, tried, measure, usual) {
  runs <- lapply(tried, with_constant, constant = constant, measure = measure)
  by_name <- function(x, f) tapply(x, factor(names(x), unique(names(usual))), f)
  average <- function(x) round(by_name(x, function(x) mean(x, na.rm = TRUE)), 2)
  error <- function(x) by_name(x - usual, function(x) sd(x, na.rm = TRUE) / sqrt(sum(!is.na(x))))
  rows <- data.frame(
    tuned[tuned$constant == constant, ],
    lower = show_value(tried[[1]]), higher = show_value(tried[[2]]), measure = unique(names(usual)),
    at_lower = average(runs[[1]]), at_value = average(usual), at_higher = average(runs[[2]]),
    row.names = NULL
  )
  down <- abs(rows$at_lower - rows$at_value)
  up <- abs(rows$at_higher - rows$at_value)
  rows$error <- signif(ifelse(down > up, error(runs[[1]]), error(runs[[2]])), 2)
  moved <- which(down + up > 0)
  rows[if (length(moved) > 0) moved else 1, ]
}

# Tries each of the constants in `...` that was asked for, at a lower and a higher value.
vary <- function(measure, ...) {
  trials <- list(...)
  trials <- trials[names(trials) %in% wanted]
  usual <- if (length(trials) > 0) take(measure)
  for (constant in names(trials)) {
    rows <- compare(constant, trials[[constant]], measure, usual)
    message(constant, ": done after ", round(sum(proc.time()[-3])), " s")
    table <- read_results()
    table <- rbind(table[table$constant %in% setdiff(tuned$constant, constant), ], rows)
    table <- table[order(match(table$constant, tuned$constant)), ]
    utils::write.csv(table, results_file, row.names = FALSE, na = "")
  }
}

read_results <- function() {
  if (file.exists(results_file)) utils::read.csv(results_file, colClasses = "character")
}

tuned <- do.call(rbind, lapply(unname(groups), tuned_in))
asked <- commandArgs(TRUE)
if (!identical(asked, "--check")) {
  unknown <- setdiff(asked, c(names(groups), tuned$constant))
  if (length(unknown) > 0) stop("Neither a group nor a tuned constant: ", toString(unknown))
  wanted <- with(
    tuned, constant[length(asked) == 0 | file %in% groups[asked] | constant %in% asked]
  )
  source("bench/common.R")
  options(regulanet.threads = 1)
  inner <- asNamespace("regulanet")
  for (part in c("data", "use", "network", "panel", "study")) {
    source(sprintf("bench/constants-%s.R", part))
  }
}
check_table(read_results(), tuned)
