sources += files(
  'job.c',
  'merge.c',
  'provenance.c',
  'result.c',
  'shard.c',
  'state.c',
)
