sources += files(
  'batches.c',
  'columns.c',
  'combiner.c',
  'consensus.c',
  'mask.c',
  'operands.c',
  'rank_replace.c',
  'reshape.c',
)
