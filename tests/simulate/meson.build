suites += [
  'simulate/test_ges',
  'simulate/test_kinetic',
  'simulate/test_seeded',
]
