sources += files(
  'ges.c',
  'kinetic.c',
  'kinetics.c',
  'seeded.c',
  'simulator.c',
  'topology.c',
)
