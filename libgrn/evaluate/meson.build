sources += files(
  'measures.c',
  'pairs.c',
  'scorer.c',
)
