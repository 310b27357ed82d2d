sources += files(
  'cells.c',
  'dream.c',
  'foreign_sheets.c',
  'formats.c',
  'gct.c',
  'gene_sheet.c',
  'genes.c',
  'geo.c',
  'guide_calls.c',
  'matrix_buffer.c',
  'matrix_market.c',
  'missing.c',
  'plain_table.c',
  'project.c',
  'reader.c',
  'reading.c',
  'rearrange.c',
  'rows.c',
  'sheet.c',
  'sheet_genotypes.c',
  'sheet_join.c',
  'sheet_rows.c',
  'sheet_writer.c',
  'sorter.c',
  'summary_rows.c',
  'tenx_names.c',
)
if hdf5_dep.found()
  sources += files(
    'hdf5/anndata.c',
    'hdf5/columns.c',
    'hdf5/h5_io.c',
    'hdf5/layouts.c',
    'hdf5/loom.c',
    'hdf5/tenx.c',
  )
else
  sources += files('hdf5/absent.c')
endif
