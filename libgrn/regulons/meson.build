sources += files(
  'matching.c',
  'rule.c',
  'stable/halves.c',
  'stable/stable.c',
)
subdir('activity')
subdir('contrast')
