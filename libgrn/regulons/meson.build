sources += files(
  'edge_signs.c',
  'evident_groups.c',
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
)
subdir('activity')
subdir('contrast')
