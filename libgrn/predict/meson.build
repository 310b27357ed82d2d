sources += files(
  'predict.c',
)
