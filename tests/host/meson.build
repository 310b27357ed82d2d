configure_file(output: 'built_with.h', configuration: {'HAS_HDF5': hdf5_dep.found().to_int()})
suites += ['host/test_contexts', 'host/test_destinations', 'host/test_process']

# These two see the shared library, as a host does.
test('test_imports', find_program('python3'), args: [files('test_imports.py'), libgrn.get_shared_lib()])
test('rival_blas', executable('rival_blas', 'rival_blas.c', dependencies: [grn_dep, m_dep], export_dynamic: true))
