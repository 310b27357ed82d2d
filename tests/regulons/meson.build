suites += [
  'regulons/test_evident_groups',
  'regulons/test_stable',
]
