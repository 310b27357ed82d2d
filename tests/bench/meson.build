shared_module(
  'bench_kernels',
  'kernels.c',
  include_directories: private_include,
  dependencies: library_deps,
  link_whole: libgrn.get_static_lib(),
  gnu_symbol_visibility: 'hidden',
)
