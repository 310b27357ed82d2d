suites += [
  'regulons/test_pruner',
  'regulons/test_regulon_files',
  'regulons/test_scenic',
  'regulons/test_contrast',
  'regulons/test_contrast_counts',
  'regulons/test_evident_groups',
  'regulons/test_stable',
]
