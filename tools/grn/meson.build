grn = executable(
  'grn',
  files(
    'arguments.c',
    'combine.c',
    'devices.c',
    'infer.c',
    'main.c',
    'methods.c',
    'predict.c',
    'process.c',
    'score.c',
    'simulate.c',
    'startup.c',
    'steps.c',
  ),
  dependencies: [grn_dep, m_dep],
  install: true,
  # So that it runs from a prefix that the loader does not search, such as ~/.local.
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'),
)
