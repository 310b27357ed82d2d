suites += [
  'io/networks/test_network_file',
  'io/networks/test_network_formats',
  'io/networks/test_spreadsheets',
]
