# docs/ holds the Markdown reference pages, so the site is built elsewhere.
destination: _site

template:
  bootstrap: 5

reference:
  - title: Start with these six
    desc: Enough for a first panel or network. The sections below have every page, by job.
    contents:
      - read_expression
      - regulanet
      - validate_panel
      - infer_network
      - regulator_activity
      - write_report
  - title: Read and prepare data
    contents:
      - read_expression
      - expression_data
      - expression_arithmetic
      - collapse_features
      - pseudobulk
      - regulanet-data
  - title: Test every feature against an outcome
    contents:
      - screen_markers
  - title: Find a marker panel
    contents:
      - regulanet
      - panel_outcomes
      - marker_table
      - alternative_panels
      - compare_coefficients
      - coef.regulanet
      - tidy.regulanet
  - title: Test a panel
    contents:
      - validate_panel
      - panel_performance
      - permutation_test
      - compare_classifiers
  - title: Use a panel, here or in another lab
    contents:
      - predict.regulanet
      - set_threshold
      - required_features
      - explain_prediction
      - write_panel
      - align_panel
  - title: Run a panel's steps alone, or in caret and tidymodels
    contents:
      - search_panels
      - fit_class_networks
      - caret_regulanet
      - network_classifier
  - title: Find a gene network
    contents:
      - infer_network
      - gene_network
      - regulons
      - gene_modules
      - regulanet-edges
  - title: Find the active regulators
    contents:
      - regulator_activity
      - master_regulators
  - title: Test a network, or compare conditions
    contents:
      - validate_network
      - compare_networks
      - network_comparison
  - title: Plot, report and export
    contents:
      - write_report
      - write_network
      - regulanet-plots
      - starts_with("plot.")
  - title: Simulate data
    contents:
      - simulate_classes
      - simulate_outcome
      - simulate_network
  - title: How the methods work
    contents:
      - regulanet-preparation
      - panel_selection
      - panel_checks
      - panel_alignment
      - network_methods
      - comparison_tests
  - title: The two papers' methods
    contents:
      - beta_stability
      - rbm_methods
      - naive_bayes_direction
      - scale_min_max
  - title: The package
    contents:
      - regulanet-package
      - regulanet_info
      - regulanet-arguments

articles:
  - title: Guides
    navbar: ~
    contents:
      - regulanet
      - outcomes
      - gene-networks
      - single-cells
      - published-methods
      - bioconductor
      - large-jobs
