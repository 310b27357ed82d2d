sources += files(
  'conversion.c',
  'gmt.c',
  'literals.c',
  'motif_table.c',
  'regulon_file.c',
  'set_names.c',
)
