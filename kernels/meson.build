kernel_sources = files(
  'association.c',
  'binned.c',
  'elementary.c',
  'kinetic.c',
  'lasso.c',
  'logistic.c',
  'perceptron.c',
  'product.c',
  'ranks.c',
  'rules.c',
  'selection.c',
  'spline.c',
  'splits.c',
  'table.c',
)
kernel_choice = files('choose.c')

perceptron_source = custom_target(
  input: ['perceptron.h', 'perceptron.cl'],
  output: 'perceptron_source.c',
  command: [find_program('embed.sh'), 'grn_perceptron_source', '@INPUT@'],
  capture: true,
)

# Name, bytes in a vector, and the instructions to allow.
kernel_targets = [['baseline', 16, []]]
if host_machine.cpu_family() == 'x86_64'
  kernel_targets += [
    ['avx2', 32, ['-mavx2', '-mfma']],
    ['avx512', 64, ['-mavx512f', '-mavx512dq', '-mfma', '-mprefer-vector-width=512']],
  ]
endif

# For builds that only test. Each copy of the perceptron's step would take them seconds to compile.
no_forced_inlining = ['-Dalways_inline=unused']
sanitized = get_option('b_sanitize') != 'none'

kernel_libraries = []
foreach target : kernel_targets
  kernel_libraries += static_library(
    'kernels_' + target[0],
    kernel_sources,
    c_args: [
      '-DGRN_TARGET=' + target[0],
      '-DGRN_VECTOR_BYTES=@0@'.format(target[1]),
      '-ffp-contract=fast',
      target[2],
      sanitized ? no_forced_inlining : [],
    ],
    include_directories: private_include,
    gnu_symbol_visibility: 'hidden',
    override_options: sanitized ? ['optimization=2'] : [],
  )
endforeach
