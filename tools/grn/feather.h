/* Reads a cisTarget database through the program grn-feather, which links Arrow. */
#ifndef GRN_FEATHER_H
#define GRN_FEATHER_H

#include <grn/grn.h>

/* Ends the command with a message if this build has no such program. */
void require_feather_reader(void);

/* The ranks last until the command ends. */
void add_feather_database(grn_context *ctx, const char *path, grn_pruner *pruner);

#endif
