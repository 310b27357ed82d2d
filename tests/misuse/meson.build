suites += [
  'misuse/test_allocation',
  'misuse/test_arguments',
  'misuse/test_bombs',
  'misuse/test_cancelling',
]
further_sources += {
  'misuse/test_allocation': files(
    'allocation/contrasts.c',
    'allocation/datasets.c',
    'allocation/embeddings.c',
    'allocation/networks.c',
    'allocation/rankers.c',
    'allocation/regulon_rules.c',
  ),
}

# A new header changes grn.h, and so has this list made again.
python = find_program('python3')
public_headers = run_command(
  python,
  '-c', 'import glob, sys; print(*sorted(glob.glob(glob.escape(sys.argv[1]) + "/*.h")), sep="\\n")',
  meson.project_source_root() / 'include/grn',
  check: true,
).stdout().strip().split('\n')
configure_file(
  input: [files('generate_calls.py'), public_headers],
  output: 'calls.h',
  capture: true,
  command: [python, '@INPUT@'],
)
configure_file(output: 'features.h', configuration: {'HAS_HDF5': hdf5_dep.found().to_int()})
