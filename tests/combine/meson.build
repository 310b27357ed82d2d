suites += [
  'combine/test_combiners',
  'combine/test_reshape',
  'combine/test_storages',
]
