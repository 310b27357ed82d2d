sources += files(
  'context.c',
  'descriptor.c',
  'machine.c',
  'number.c',
  'options.c',
  'order.c',
  'pool.c',
  'random.c',
  'summary.c',
  'text.c',
)
