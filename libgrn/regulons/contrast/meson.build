sources += files(
  'across_units.c',
  'bulk_edges.c',
  'cell_edges.c',
  'comparison.c',
  'contrast.c',
  'differences.c',
  'edges.c',
  'layout.c',
  'linear_model.c',
  'regulators.c',
  'tabulate.c',
  'units.c',
)
