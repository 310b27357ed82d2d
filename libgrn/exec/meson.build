sources += files(
  'checkpoint.c',
  'dry_run.c',
  'exchange.c',
  'executor.c',
  'record.c',
  'spool.c',
  'store.c',
)
