# The steps in words and tables, from which a reader can compute them.

write_out_normalisation <- function(step) {
  table <- list(Reference = step$references, Usual = step$profile)
  if (step$method == "ranks") {
    return(list(table = table, text = c(
      "Replace each marker by the share of these references that lie below it in the sample,",
      "counting a tie as half."
    )))
  }
  list(table = table, text = c(
    if (step$base > 0) {
      sprintf(
        "Turn each value x into the whole number nearest to %.6g^x - %.6g.", step$base, step$offset
      )
    },
    if (step$prior > 0) "A negative value counts as 0.", write_out_level(step),
    if (step$prior == 0) {
      "Subtract L from each marker."
    } else {
      sprintf(
        "Turn each marker x into log2(x%s + %.6g).",
        if (length(step$references) > 0L) " / 2^L" else "", step$prior
      )
    }
  ))
}

write_out_level <- function(step) {
  n <- length(step$references)
  if (n == 0L) {
    return(NULL)
  }
  if (step$by_total) {
    return(sprintf(
      "L is log2 of the references' sum, or of %.6g if that is more, less log2 of their usual sum.",
      step$prior / 2
    ))
  }
  logged <- if (step$prior == 0) "x" else sprintf("log2(x + %.6g)", step$prior * reference_offset)
  c(
    sprintf("For each reference x, take %s less its usual value.", logged),
    sprintf(
      "Leave out the %d lowest and as many highest; L is the mean of the rest.", (n + 1L) %/% 4L
    )
  )
}

# `sites` name the rows of the step's `stretch` and `shift`.
write_out_moves <- function(step, sites, text) {
  list(text = c(text, "Turn each marker x into stretch \u00d7 x + shift."), table = list(
    Site = rep(sites, length(step$features)),
    Marker = rep(step$features, each = max(length(sites), 1L)),
    Stretch = c(step$stretch), Shift = c(step$shift)
  ))
}

term_titles <- function(levels) {
  unlist(use.names = FALSE, Map(names(levels), levels, f = function(title, own) {
    if (length(own) > 0L) paste(title, "is", own) else title
  }))
}

write_out_adjustment <- function(step) {
  fill <- vapply(
    step$fill, function(fill) if (is.numeric(fill)) sprintf("%.6g", fill) else fill, ""
  )
  term <- c(row(step$effect))
  rows <- list(
    Marker = step$features[col(step$effect)], Term = term_titles(step$levels)[term],
    Mean = unname(step$centre)[term], Effect = c(step$effect)
  )
  list(
    text = c(
      "For each row, subtract its effect times the term less its mean from that marker.",
      "A category is 1 if it holds, and otherwise 0.",
      if (length(fill) > 0L) paste0("If missing, ", toString(paste(names(fill), "is", fill)), ".")
    ),
    table = lapply(rows, `[`, step$effect != 0)
  )
}

write_out_gaps <- function(step) {
  low <- step$features %in% filled_low(list(gaps = step))
  if (any(low)) {
    list(
      text = "If one of these markers was too low to be measured, give it this value.",
      table = list(Marker = step$features[low], Value = unname(step$fill[low]))
    )
  }
}
