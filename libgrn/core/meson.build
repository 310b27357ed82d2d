sources += files(
  'context.c',
  'descriptor.c',
  'hash.c',
  'machine.c',
  'number.c',
  'options.c',
  'order.c',
  'poll.c',
  'pool.c',
  'random.c',
  'summary.c',
  'text.c',
)
