suites += [
  'regulons/test_pruner',
  'regulons/test_regulon_files',
  'regulons/test_scenic',
  'regulons/test_activity_inputs',
  'regulons/test_activity_summaries',
  'regulons/test_estimators',
  'regulons/test_contrast',
  'regulons/test_contrast_counts',
  'regulons/test_evident_groups',
  'regulons/test_stable',
]
