suites += [
  'evaluate/test_scorer',
]
