sources += files(
  'columns.c',
  'destination.c',
  'folder.c',
  'formulas.c',
  'gene_list.c',
  'gene_sets.c',
  'grid.c',
  'headings.c',
  'lines.c',
  'model_file.c',
  'name_kinds.c',
  'table.c',
  'writer.c',
)
subdir('datasets')
subdir('networks')
subdir('regulons')
