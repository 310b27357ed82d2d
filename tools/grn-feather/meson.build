# A conda environment also has zlib and other libraries that libgrn needs. If pkg-config searched
# it, the whole build would take those, so arrow_prefix names it for this program alone.
arrow_prefix = get_option('arrow_prefix')
arrow_libdir = arrow_prefix == '' ? '' : arrow_prefix / 'lib'
if arrow_prefix == '' or get_option('arrow').disabled()
  arrow_dep = dependency('arrow-glib', method: 'pkg-config', include_type: 'system', required: get_option('arrow'))
else
  arrow_libraries = []
  foreach name : ['arrow-glib', 'gobject-2.0', 'glib-2.0']
    arrow_libraries += cc.find_library(name, dirs: arrow_libdir)
  endforeach
  arrow_dep = declare_dependency(
    compile_args: [
      '-isystem' + arrow_prefix / 'include',
      '-isystem' + arrow_prefix / 'include/glib-2.0',
      '-isystem' + arrow_libdir / 'glib-2.0/include',
    ],
    dependencies: arrow_libraries,
  )
endif

feather_folder = get_option('libexecdir') / 'grn'
feather_reader = []
if arrow_dep.found()
  feather_reader = executable(
    'grn-feather',
    'main.c',
    dependencies: arrow_dep,
    install: true,
    install_dir: feather_folder,
    install_rpath: arrow_libdir,
  )
endif
