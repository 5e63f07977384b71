linked_cells <- function() {
  links <- function(cells) shared_factor(rep(1, nrow(cells)), c(1, 20:24), 330)
  withr::with_seed(1, donor_cells(6, 200, 330, links, level = -1))
}

# Each function that goes by blocks.
analyse_cells <- function(cells, compares = TRUE) {
  regulators <- paste0("g", 1:5)
  withr::with_seed(1, suppressMessages({
    net <- infer_network(cells, regulators = regulators, subject = "donor")
    list(
      net = net[c("direct", "n_samples", "n_edges")], best = net$edges[1:20, ],
      activity = regulator_activity(net, cells)$values,
      sums = pseudobulk(cells, "donor", "type")$values,
      changes = if (compares) compare_networks(cells, "condition", regulators = regulators)$changes
    )
  }))
}

on_disk <- function(cells, layout = "csr", env = parent.frame()) {
  expression_data(quiet_read(h5ad_file(cells$values, layout, env = env))$values, cells$samples)
}

test_that("cells give one result in memory and on disk, and are never read whole", {
  skip_without_hdf5()
  cells <- linked_cells()
  cells$values[7, ] <- 0
  cells$values <- Matrix::drop0(cells$values)
  local_small_blocks()
  local_internal("max_held_values", 1e4)
  sparse <- analyse_cells(cells)
  expect_setequal(sparse$net$direct$target, paste0("g", 20:24))
  expect_identical(sparse$net$n_samples, 1199L)
  most <- 0
  read <- read_hdf5_cells
  local_internal("read_hdf5_cells", function(seed, rows, side) {
    most <<- max(most, length(rows))
    read(seed, rows, side)
  })
  expect_identical(analyse_cells(on_disk(cells)), sparse)
  expect_identical(most, 500)
})

test_that("dense cells, and blocks of any size, give the same", {
  cells <- linked_cells()
  whole <- analyse_cells(cells, compares = FALSE)
  dense <- analyse_cells(expression_data(as.matrix(cells), cells$samples), compares = FALSE)
  expect_equal(dense, whole)
  local_internal("values_per_block", 2e4)
  expect_equal(analyse_cells(cells, compares = FALSE), whole, tolerance = 1e-4)
  local_internal("min_cells", 1e4)
  edges <- whole$net$direct
  expect_equal(suppressMessages(regulator_activity(edges, cells))$values, whole$activity)
})

test_that("workers read the file themselves, and a checkpoint resumes without it being read", {
  skip_without_hdf5()
  skip_without_workers()
  local_small_blocks()
  cells <- on_disk(linked_cells())
  sums <- function(...) suppressMessages(pseudobulk(cells, "donor", ...))
  network <- function(...) quiet_network(cells, regulators = "g1", subject = "donor", ...)
  workers <- BiocParallel::bpstart(BiocParallel::SnowParam(2))
  withr::defer(BiocParallel::bpstop(workers))
  expect_identical(sums(BPPARAM = workers), sums())
  folder <- withr::local_tempdir()
  first <- withr::with_seed(1, network(BPPARAM = workers, checkpoint = folder))
  expect_identical(first, network())
  local_internal("survey_shard", function(...) stop("Read again."))
  expect_identical(withr::with_seed(1, network(checkpoint = folder)), first)
})

test_that("what would not fit in memory is refused at once", {
  cells <- Matrix::sparseMatrix(1:30000, rep_len(1:20000, 30000), x = 3)
  y <- gl(2, 15000)
  expect_refusal(compare_networks(cells, y), "would not fit in memory.*at most 1,250 `regulators`")
  expect_refusal(compare_networks(cells, y, method = "rbm"), "would not fit in memory")
  local_internal("max_activities", 100)
  edges <- data.frame(tf = "R", target = paste0("g", 1:5))
  expect_refusal(regulator_activity(edges, linked_cells()), "would not fit in memory")
})
