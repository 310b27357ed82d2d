sources += files(
  'edge_signs.c',
  'matching.c',
  'motifs/annotations.c',
  'motifs/database.c',
  'motifs/pruner.c',
  'motifs/recovery.c',
  'motifs/search.c',
  'rule.c',
  'stable/halves.c',
  'stable/stable.c',
  'scenic.c',
  'stable.c',
)
subdir('activity')
subdir('contrast')
