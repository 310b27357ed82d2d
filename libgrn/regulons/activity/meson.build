sources += files(
  'by_group.c',
  'estimator.c',
)
