suites += [
  'public_data/test_public_data',
]
