suites += [
  'data/test_borrowing',
  'data/test_dataset',
  'data/test_derived',
  'data/test_network',
  'data/test_network_memory',
  'data/test_perturbations',
  'data/test_prior',
  'data/test_screens',
  'data/test_sink',
  'data/test_sparse',
  'data/test_transcription_factors',
  'data/test_view',
]
