suites += [
  'methods/test_factor',
  'methods/test_information',
  'methods/test_keller',
  'methods/test_lars',
  'methods/test_lasso_cv',
  'methods/test_methods',
  'methods/test_perceptron',
  'methods/test_posterior',
  'methods/test_regnann',
  'methods/test_selection',
  'methods/test_trees',
  'methods/test_whitened',
]
