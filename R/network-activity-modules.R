# Modules, scored as regulator_activity() scores regulons.

is_module_table <- function(x) {
  is.data.frame(x) && all(c("gene", "module") %in% names(x)) &&
    is.na(find_edge_columns(heading_keys(names(x)))[["regulator"]])
}

# As regulon_edges(), with a module in place of a regulator.
module_edges <- function(modules) {
  sign <- modules[["sign"]]
  if (!is.null(sign) && !(is.numeric(sign) && all(abs(sign) %in% 1))) {
    abort("Column {.field sign} of the modules must be 1 or -1 for every gene.")
  }
  list(regulator = module_names(modules$module), target = as_text(modules$gene), sign = sign)
}

module_names <- function(module) {
  names <- as_text(module)
  if (is.numeric(module)) replace(paste0("module_", names), is.na(module), NA) else names
}

# The signed mean of each module's measured genes. Modules share out most of the genes, so a
# regression on the others would give every module the opposite of a large one's score.
module_means <- function(values, data) {
  weights <- data$weights
  covariate <- data$covariate * (data$scale > 0)
  # A last column finds how far each sample goes along the genes' response to depth.
  sums <- cbind(weights, covariate / max(sum(covariate^2), 1e-300)) * data$scale
  centre <- as.vector(data$centre %*% sums)
  measured <- rep(Matrix::colSums(abs(weights)), each = nrow(values))
  lost <- 0
  if (anyNA(values)) {
    gaps <- is.na(values)
    values[gaps] <- 0
    lost <- as.matrix(gaps %*% (sums * data$centre))
    measured <- as.matrix((!gaps) %*% abs(weights))
  }
  sums <- as.matrix(values %*% sums) - rep(centre, each = nrow(values)) + lost
  by_depth <- outer(sums[, ncol(sums)], as.vector(covariate %*% weights))
  replace((sums[, -ncol(sums), drop = FALSE] - by_depth) / measured, measured == 0, NA)
}
