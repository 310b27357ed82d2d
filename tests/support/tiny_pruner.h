/* The smallest inputs that pruning accepts: of three motifs, m1 ranks G2 first and is G1's. */
#ifndef GRN_TESTS_SUPPORT_TINY_PRUNER_H
#define GRN_TESTS_SUPPORT_TINY_PRUNER_H

#include "support/support.h"

static const int16_t TINY_RANKS[3][3] = {{1, 0, 2}, {0, 2, 1}, {0, 1, 2}};
#define TINY_DATABASE                                                                              \
    "db", 3, 3, LIST("m1", "m2", "m3"), LIST("G1", "G2", "G3"), TINY_RANKS, GRN_RANK_INT16, 3, 1
#define TINY_SETTINGS LIST("max-rank", "2", "auc-fraction", "0.6", "min-nes", "1", "min-part", "1")

static inline const char *a_motif_file(void)
{
    return write_file("motifs", "motif_id,gene_name,motif_similarity_qvalue,orthologous_identity,"
                                "description\nm1,G1,0,1,direct\n");
}

#endif
