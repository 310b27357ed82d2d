test_include = [private_include, include_directories('.')]
# To optimise the tests' own code further, or to link with ld.bfd, takes longer than to run them.
test_options = ['optimization=1']
quick_linker = cc.get_linker_id() == 'ld.bfd' ? cc.get_supported_link_arguments('-fuse-ld=gold') : []
# Coverage is of the library alone.
uncounted = cc.get_supported_arguments('-fno-coverage-mapping', '-fno-profile-instr-generate')

# AVX-512's vector width in ordinary instructions, so that any machine tests that layout.
wide_kernels = static_library(
  'kernels_wide',
  kernel_sources,
  c_args: [
    '-DGRN_TARGET=wide',
    '-DGRN_VECTOR_BYTES=64',
    cc.get_supported_arguments('-Wno-psabi'),
    no_forced_inlining,
  ],
  include_directories: private_include,
  override_options: test_options,
)

support = static_library(
  'support',
  files('support/helpers.c', 'support/plain.c', 'support/plain_network.c', 'support/runner.c'),
  c_args: uncounted,
  include_directories: test_include,
  dependencies: [library_deps, check_dep],
  override_options: test_options,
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
subdir('regulons')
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

test_env = {
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl',
  # The leak checker misreads the thread-local storage of a driver that dlopen() loaded, and crashes.
  'LSAN_OPTIONS': 'intercept_tls_get_addr=0:print_suppressions=0:suppressions=' + meson.current_source_dir() / 'device/driver_leaks.txt',
  'GRN': grn.full_path(),
  'GRN_MPI': mpi_dep.found() ? grn_mpi.full_path() : '',
  'GRN_VERSION': meson.project_version(),
  'GRN_ARROW': arrow_dep.found().to_string(),
  'GRN_HDF5': hdf5_dep.found().to_string(),
  'GRN_OPENCL': has_opencl.to_string(),
  'GRN_STORED': meson.current_source_dir() / 'release/stored',
  'GRN_SANITIZED': (get_option('b_sanitize') != 'none').to_string(),
}
# Only where it is needed: it causes a leak at start-up, and to suppress that each process must
# load the symbolizer.
in_locale = ['test_expression', 'test_formats', 'test_network_formats']
# These start first, so that none of them ends alone.
longest = ['test_allocation', 'test_auto', 'test_completion', 'test_memory', 'test_opencl']
foreach path : suites
  name = path.split('/')[-1]
  program = executable(
    name,
    path + '.c',
    further_sources.get(path, []),
    c_args: uncounted,
    include_directories: test_include,
    dependencies: [library_deps, check_dep],
    # This one is thousands of calls, each made once.
    override_options: name == 'test_arguments' ? ['optimization=0'] : test_options,
    link_args: quick_linker,
    link_with: support,
  )
  test(
    name,
    program,
    depends: comma_locale,
    env: test_env + (name in in_locale ? {'LOCPATH': meson.current_build_dir()} : {}),
    priority: name in longest ? 2 : 0,
    timeout: 900,
  )
endforeach

command_suites = [
  'test_accuracy',
  'test_activity',
  'test_address_space',
  'test_analyse',
  'test_column_options',
  'test_command',
  'test_contrast_command',
  'test_findings',
  'test_help',
  'test_long_runs',
  'test_output_files',
  'test_prior_inputs',
  'test_regulons',
  'test_screen_inputs',
  'test_screen_runs',
  'test_views',
]
foreach name : command_suites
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
