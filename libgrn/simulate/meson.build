sources += files(
  'cascade_counts.c',
  'cascade_network.c',
  'cells.c',
  'ges.c',
  'kinetic.c',
  'kinetics.c',
  'screen.c',
  'seeded.c',
  'simulator.c',
  'topology.c',
)
