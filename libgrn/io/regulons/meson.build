sources += files(
  'activity_file.c',
  'conversion.c',
  'sample_table.c',
)
