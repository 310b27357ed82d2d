sources += files(
  'aucell.c',
  'by_group.c',
  'estimator.c',
  'levels.c',
  'linear.c',
  'membership.c',
  'mlm.c',
  'pleiotropy.c',
  'ties.c',
  'ulm.c',
  'viper.c',
)
