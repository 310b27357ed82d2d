fuzz_targets = static_library(
  'fuzz_targets',
  files('datasets.c', 'entry.c', 'harness.c', 'jobs.c', 'lists.c', 'models.c', 'networks.c', 'rankers.c', 'regulons.c'),
  include_directories: test_include,
  dependencies: library_deps,
  link_with: libgrn.get_static_lib(),
)

test(
  'test_replay',
  executable(
    'test_replay',
    'test_replay.c',
    c_args: '-DFUZZ_INPUTS="@0@"'.format(meson.current_source_dir() / 'inputs'),
    include_directories: test_include,
    dependencies: [library_deps, check_dep],
    link_with: [fuzz_targets, support],
  ),
  env: test_env,
  timeout: 900,
)

# Only in the build that run.sh makes.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable(
    'fuzz',
    link_whole: fuzz_targets,
    link_args: '-fsanitize=fuzzer',
    dependencies: library_deps,
  )
endif
