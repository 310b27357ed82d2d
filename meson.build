project(
  'libgrn',
  'c',
  version: '1.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-fno-math-errno',
    '-fno-trapping-math',
    '-fopenmp-simd',
    '-Wcast-qual',
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wno-pass-failed', # Clang's remark that a sanitizer kept a loop from being vectorised
    '-Wpedantic',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

if get_option('b_sanitize') != 'none'
  add_project_arguments('-DGRN_SANITIZED', language: 'c')
endif

m_dep = cc.find_library('m', required: false)
hdf5_dep = dependency('hdf5', method: 'pkg-config', include_type: 'system', required: get_option('hdf5'))
library_deps = [
  hdf5_dep,
  dependency('openblas'),
  dependency('gsl'),
  dependency('zlib'),
  dependency('jansson'),
  dependency('libxxhash'),
  dependency('threads'),
  cc.find_library('dl', required: false),
  m_dep,
]
# Only the headers: the loader is opened at run time.
has_opencl = cc.has_header('CL/cl.h', required: get_option('opencl'))
public_include = include_directories('include')
private_include = include_directories('include', 'libgrn', '.')

subdir('kernels')
subdir('libgrn')
subdir('pkgconfig')
subdir('tools/grn-feather')
subdir('tools/grn')
mpi_dep = dependency('ompi-c', include_type: 'system', required: get_option('mpi'))
if mpi_dep.found()
  subdir('tools/grn-mpi')
endif
install_subdir('include/grn', install_dir: get_option('includedir'))

check_dep = dependency('check', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if check_dep.found()
  subdir('examples')
  subdir('tests')
endif
