suites += [
  'core/test_context',
  'core/test_number',
  'core/test_order',
]
