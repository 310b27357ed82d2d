suites += [
  'regulons/test_pruner',
  'regulons/test_regulon_files',
  'regulons/test_scenic',
  'regulons/test_stable',
]
