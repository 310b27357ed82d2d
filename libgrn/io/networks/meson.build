sources += files(
  'dot.c',
  'edge_list.c',
  'edge_rows.c',
  'edge_tables.c',
  'from_arrays.c',
  'graphml.c',
  'listing.c',
  'network_file.c',
  'network_matrix.c',
  'sif.c',
  'spelling.c',
)
