/* Ends the command with a message if libhdf5 crashes, loops or eats memory in a damaged file. */
#ifndef GRN_GUARD_H
#define GRN_GUARD_H

#include <grn/grn.h>

/* As grn_reader_read(). If that fails, the command must end. */
grn_status read_guarded(grn_reader *reader, const char *path, grn_dataset **dataset);

#endif
