peak = static_library(
  'bench_peak',
  'peak.c',
  c_args: cc.get_supported_arguments('-march=native', '-ffp-contract=fast'),
  include_directories: private_include,
)

shared_module(
  'bench_kernels',
  'kernels.c',
  include_directories: private_include,
  dependencies: library_deps,
  link_whole: [libgrn.get_static_lib(), peak],
  gnu_symbol_visibility: 'hidden',
)
