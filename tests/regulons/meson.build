suites += [
  'regulons/test_contrast',
  'regulons/test_contrast_counts',
  'regulons/test_evident_groups',
  'regulons/test_stable',
]
