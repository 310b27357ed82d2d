configure_file(
  input: 'grn.pc.in',
  output: 'grn.pc',
  configuration: {
    'prefix': get_option('prefix'),
    'libdir': '${prefix}' / get_option('libdir'),
    'includedir': '${prefix}' / get_option('includedir'),
    'version': meson.project_version(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)
