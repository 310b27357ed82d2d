embed = find_program('../../kernels/embed.sh')
embedded = []
foreach name, inputs : {
  'completion_script': ['completion.sh'],
  'page_body': ['report/page.html'],
  'page_style': ['report/page.css'],
  'page_script': [
    'report/elements.js',
    'report/figures.js',
    'report/charts.js',
    'report/drawing.js',
    'report/tables.js',
    'report/screen.js',
    'report/prior.js',
    'report/groups.js',
    'report/maps.js',
    'report/regulon.js',
    'report/contrasts.js',
    'report/findings.js',
    'report/page.js',
  ],
}
  embedded += custom_target(
    input: inputs,
    output: name + '.c',
    command: [embed, name, '@INPUT@'],
    capture: true,
  )
endforeach

command_deps = [grn_dep, m_dep, dependency('jansson'), cc.find_library('dl', required: false)]
# So that it runs from a prefix that the loader does not search, such as ~/.local.
command_rpath = get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir')

# All that grn-mpi shares with grn.
command_library = static_library(
  'command',
  files(
    'activity.c',
    'analyse.c',
    'analysis_folder.c',
    'arguments.c',
    'combine.c',
    'compare.c',
    'completion.c',
    'contrast.c',
    'devices.c',
    'feather.c',
    'filter.c',
    'guard.c',
    'help.c',
    'infer.c',
    'input.c',
    'inspect.c',
    'main.c',
    'manual.c',
    'merge.c',
    'methods.c',
    'outputs.c',
    'predict.c',
    'prepare.c',
    'process.c',
    'regulons.c',
    'report/accuracy.c',
    'report/components.c',
    'report/differences.c',
    'report/edges.c',
    'report/expression.c',
    'report/findings.c',
    'report/groups.c',
    'report/json.c',
    'report/layout.c',
    'report/report.c',
    'report/samples.c',
    'report/selection.c',
    'score.c',
    'side_inputs.c',
    'simulate.c',
    'startup.c',
    'steps.c',
    'words.c',
  ),
  embedded,
  c_args: [
    '-DFEATHER_READER="@0@"'.format(get_option('prefix') / feather_folder / 'grn-feather'),
    '-DHAS_HDF5=@0@'.format(hdf5_dep.found().to_int()),
  ],
  dependencies: command_deps,
)

grn = executable(
  'grn',
  'alone.c',
  link_whole: command_library,
  dependencies: command_deps,
  install: true,
  install_rpath: command_rpath,
)

# The command writes these from its own tables, so a cross build has them only with an emulator.
if meson.can_run_host_binaries()
  custom_target(
    output: 'grn.1',
    command: [grn, 'help', 'man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  custom_target(
    output: 'grn.bash',
    command: [grn, 'help', 'bash-completion'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endif
