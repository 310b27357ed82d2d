suites += [
  'exec/test_executor',
]
