suites += [
  'stats/test_blas',
  'stats/test_blas_builds',
  'stats/test_direction',
  'stats/test_measurement',
  'stats/test_responses',
  'stats/test_screen_effects',
  'stats/test_spline_mi',
]
