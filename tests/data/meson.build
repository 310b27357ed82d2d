suites += [
  'data/test_dataset',
  'data/test_derived',
  'data/test_network',
  'data/test_sink',
]
