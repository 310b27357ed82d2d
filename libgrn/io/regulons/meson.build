sources += files(
  'conversion.c',
)
