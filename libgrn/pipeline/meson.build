sources += files(
  'auto.c',
  'compose.c',
  'evaluate.c',
  'evidence.c',
  'medians.c',
  'packing.c',
  'pipelines.c',
  'plan.c',
  'ranker.c',
  'resampling.c',
)
