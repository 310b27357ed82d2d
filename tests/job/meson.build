suites += [
  'job/test_groups',
  'job/test_jobs',
  'job/test_limits',
  'job/test_memory',
]
