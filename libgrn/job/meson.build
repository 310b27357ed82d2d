sources += files(
  'address_space.c',
  'completion.c',
  'job.c',
  'merge.c',
  'provenance.c',
  'recoveries.c',
  'request_hash.c',
  'result.c',
  'run.c',
  'shard.c',
  'state.c',
)
