test_include = [private_include, include_directories('.')]

# AVX-512's vector width in ordinary instructions, so that any machine tests that layout.
wide_kernels = static_library(
  'kernels_wide',
  kernel_sources,
  c_args: ['-DGRN_TARGET=wide', '-DGRN_VECTOR_BYTES=64', cc.get_supported_arguments('-Wno-psabi')],
  include_directories: private_include,
)

support = static_library(
  'support',
  files('support/helpers.c', 'support/plain.c', 'support/plain_network.c', 'support/runner.c'),
  include_directories: test_include,
  dependencies: [library_deps, check_dep],
  link_with: [libgrn.get_static_lib(), wide_kernels],
)

comma_locale = custom_target(
  output: 'localedef.log',
  capture: true,
  command: [find_program('localedef'), '-i', 'de_DE', '-f', 'UTF-8', meson.current_build_dir() / 'de_DE.UTF-8'],
)

suites = []
further_sources = {}
subdir('combine')
subdir('core')
subdir('data')
subdir('evaluate')
subdir('exec')
subdir('job')
subdir('methods')
subdir('pipeline')
subdir('predict')
subdir('public_data')
subdir('simulate')
subdir('stats')
subdir('host')
subdir('io/datasets')
subdir('release')
subdir('io/networks')
subdir('misuse')
if has_opencl
  suites += 'device/test_opencl'
endif

test_env = environment({
  'LOCPATH': meson.current_build_dir(),
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl',
  # The leak checker misreads the thread-local storage of a driver that dlopen() loaded, and crashes.
  'LSAN_OPTIONS': 'intercept_tls_get_addr=0:print_suppressions=0:suppressions=' + meson.current_source_dir() / 'device/driver_leaks.txt',
  'GRN': grn.full_path(),
  'GRN_MPI': mpi_dep.found() ? grn_mpi.full_path() : '',
  'GRN_VERSION': meson.project_version(),
  'GRN_HDF5': hdf5_dep.found().to_string(),
  'GRN_OPENCL': has_opencl.to_string(),
  'GRN_STORED': meson.current_source_dir() / 'release/stored',
  'GRN_SANITIZED': (get_option('b_sanitize') != 'none').to_string(),
})
foreach path : suites
  name = path.split('/')[-1]
  program = executable(
    name,
    path + '.c',
    further_sources.get(path, []),
    include_directories: test_include,
    dependencies: [library_deps, check_dep],
    link_with: support,
  )
  test(
    name,
    program,
    depends: comma_locale,
    env: test_env,
    timeout: 900,
  )
endforeach

foreach name : ['test_accuracy', 'test_address_space', 'test_command', 'test_help', 'test_long_runs', 'test_output_files', 'test_prior_inputs', 'test_screen_inputs', 'test_screen_runs', 'test_views']
  test(
    name,
    find_program('python3'),
    args: files('cli' / name + '.py'),
    depends: grn,
    env: test_env,
    priority: 1,
    timeout: 900,
  )
endforeach

subdir('bench')
subdir('fuzz')
