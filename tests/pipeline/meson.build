suites += [
  'pipeline/test_pipelines',
  'pipeline/test_resampling',
]
