# docs/ holds the Markdown reference pages, so the site is built elsewhere.
destination: _site

template:
  bootstrap: 5

reference:
  - title: Read data
    contents:
      - read_expression
      - expression_data
      - expression_arithmetic
      - collapse_features
      - regulanet-data
  - title: Find a marker panel
    contents:
      - regulanet
      - panel_outcomes
      - marker_table
      - alternative_panels
      - coef.regulanet
      - tidy.regulanet
  - title: Use a panel
    contents:
      - predict.regulanet
      - required_features
      - set_threshold
      - explain_prediction
      - align_panel
  - title: Evidence for a panel
    contents:
      - panel_performance
      - validate_panel
      - permutation_test
      - compare_coefficients
      - compare_classifiers
      - beta_stability
  - title: The panel's steps, one at a time
    contents:
      - screen_markers
      - search_panels
      - fit_class_networks
  - title: Gene networks
    contents:
      - infer_network
      - gene_network
      - regulons
      - regulator_activity
      - master_regulators
      - pseudobulk
      - gene_modules
      - validate_network
      - compare_networks
      - network_comparison
      - regulanet-edges
      - naive_bayes_direction
      - scale_min_max
  - title: Formulas and constants
    contents:
      - regulanet-preparation
      - panel_selection
      - panel_checks
      - panel_alignment
      - network_methods
      - comparison_tests
      - rbm_methods
  - title: Plots
    contents:
      - regulanet-plots
      - starts_with("plot.")
  - title: Files and other packages
    contents:
      - write_report
      - write_panel
      - write_network
      - caret_regulanet
      - network_classifier
  - title: Simulation and set-up
    contents:
      - simulate_classes
      - simulate_outcome
      - simulate_network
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
