suites += [
  'regulons/test_stable',
]
