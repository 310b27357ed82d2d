suites += [
  'io/datasets/test_annotations',
  'io/datasets/test_columns',
  'io/datasets/test_expression',
  'io/datasets/test_formats',
  'io/datasets/test_guides',
  'io/datasets/test_large',
  'io/datasets/test_samples',
  'io/datasets/test_times',
  hdf5_dep.found() ? 'io/datasets/test_hdf5' : 'io/datasets/test_without_hdf5',
]
