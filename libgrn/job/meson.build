sources += files(
  'job.c',
  'job_run.c',
  'merge.c',
  'provenance.c',
  'result.c',
  'shard.c',
)
