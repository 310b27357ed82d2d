/* What grn-feather writes to the command that started it: this header, the names of the motifs and
 * then of the genes, each ending in a NUL, and then the ranks, gene by gene. On a fault it prints
 * the cause, and ends with EXIT_FAILURE. */
#ifndef GRN_FEATHER_STREAM_H
#define GRN_FEATHER_STREAM_H

#include <stdint.h>

typedef struct {
    int64_t motifs, genes;
    int64_t name_bytes; /* of all the names */
    int64_t rank_bytes; /* of one rank: 2 or 4 */
} rankings_header;

#endif
