suites += [
  'job/test_jobs',
  'job/test_memory',
]
