sources = []
# From the lowest layer up. A folder includes only from those before it.
subdir('core')
subdir('exec')
subdir('data')
subdir('stats')
subdir('device')
subdir('io')
subdir('combine')
subdir('methods')
subdir('pipeline')
subdir('job')
subdir('regulons')
subdir('evaluate')
subdir('predict')
subdir('simulate')

version_script = meson.current_source_dir() / 'libgrn.map'
libgrn = both_libraries(
  'grn',
  sources,
  kernel_choice,
  include_directories: private_include,
  dependencies: library_deps,
  link_whole: kernel_libraries,
  link_args: '-Wl,--version-script=' + version_script,
  link_depends: version_script,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

grn_dep = declare_dependency(
  include_directories: public_include,
  link_with: libgrn.get_shared_lib(),
)
meson.override_dependency('grn', grn_dep, static: false)
meson.override_dependency(
  'grn',
  declare_dependency(include_directories: public_include, link_with: libgrn.get_static_lib()),
  static: true,
)
