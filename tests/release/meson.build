suites += ['release/test_stored_files', 'release/test_stored_units']
