suites += [
  'data/test_borrowing',
  'data/test_dataset',
  'data/test_derived',
  'data/test_network',
  'data/test_view',
]
