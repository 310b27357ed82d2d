sources += files(
  'destination.c',
  'folder.c',
  'formulas.c',
  'gene_list.c',
  'gene_sets.c',
  'grid.c',
  'lines.c',
  'model_file.c',
  'table.c',
  'writer.c',
)
subdir('datasets')
subdir('networks')
