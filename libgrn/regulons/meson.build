sources += files(
  'matching.c',
  'rule.c',
  'stable.c',
)
subdir('activity')
subdir('contrast')
