suites += [
  'evaluate/test_pairs',
  'evaluate/test_scorer',
]
