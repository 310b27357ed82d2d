suites += [
  'predict/test_model',
]
