sources += files(
  'combiner.c',
  'consensus.c',
  'mask.c',
  'rank_replace.c',
  'reshape.c',
)
