sources += files(
  'activity_file.c',
  'conversion.c',
  'sample_table.c',
  'gmt.c',
  'literals.c',
  'motif_table.c',
  'regulon_file.c',
  'set_names.c',
)
