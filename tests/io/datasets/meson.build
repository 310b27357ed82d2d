suites += [
  'io/datasets/test_annotations',
  'io/datasets/test_columns',
  'io/datasets/test_embeddings',
  'io/datasets/test_expression',
  'io/datasets/test_formats',
  'io/datasets/test_guides',
  'io/datasets/test_large',
  'io/datasets/test_matrix_lists',
  'io/datasets/test_sample_files',
  'io/datasets/test_samples',
  'io/datasets/test_times',
]
if hdf5_dep.found()
  suites += ['io/datasets/test_anndata', 'io/datasets/test_anndata_writer', 'io/datasets/test_hdf5', 'io/datasets/test_obsm']
else
  suites += 'io/datasets/test_without_hdf5'
endif
