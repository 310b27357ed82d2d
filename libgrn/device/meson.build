sources += files(
  'choice.c',
)

if has_opencl
  sources += files('discovery.c', 'loader.c', 'open_device.c')
else
  sources += files('absent.c')
endif
