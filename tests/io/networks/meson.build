suites += [
  'io/networks/test_edge_columns',
  'io/networks/test_network_file',
  'io/networks/test_network_formats',
  'io/networks/test_spreadsheets',
]
