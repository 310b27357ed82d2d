suites += [
  'regulons/test_contrast',
  'regulons/test_contrast_counts',
  'regulons/test_stable',
]
