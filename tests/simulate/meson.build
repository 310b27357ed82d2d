suites += [
  'simulate/test_cells',
  'simulate/test_ges',
  'simulate/test_kinetic',
  'simulate/test_screen',
  'simulate/test_seeded',
]
