/* A cisTarget database: for each motif, a ranking of all the genes. */
#ifndef GRN_REGULONS_MOTIFS_DATABASE_H
#define GRN_REGULONS_MOTIFS_DATABASE_H

#include <grn/pruner.h>

#include "data/names.h"

typedef struct grn_rankings {
    grn_object object;
    const char *name;
    grn_names *motifs, *genes;
    const void *ranks; /* the caller's */
    grn_rank_type type;
    int64_t motif_stride, gene_stride;
} grn_rankings;

static inline int32_t grn_rank_of(const grn_rankings *database, int64_t motif, int64_t gene)
{
    const int64_t place = motif * database->motif_stride + gene * database->gene_stride;
    return database->type == GRN_RANK_INT16 ? ((const int16_t *)database->ranks)[place]
                                            : ((const int32_t *)database->ranks)[place];
}

/* Fails with GRN_ERROR_DATA and the likely cause unless it is such a database. */
GRN_MUST_CHECK grn_status grn_rankings_check(const grn_rankings *database);

enum {
    GRN_HIT_BANDS = 32
};

/* A gene's hits: its ranks near the top, each in one number with its motif. Recovery depends on no
 * others. They are in bands of ranks, so that a band of many genes can be sorted within the cache.
 */
typedef struct grn_hits {
    const uint32_t *items;
    const uint32_t *starts; /* by band, and one more */
} grn_hits;

typedef struct grn_hit_index {
    grn_hits *genes;
    int motif_bits; /* the low bits of a hit; the rest are its rank */
    int band_bits;  /* the low bits of a rank; the rest are its band */
} grn_hit_index;

/* For the `wanted` genes, the ranks below `ranks`. */
GRN_MUST_CHECK grn_status grn_index_hits(grn_pool *pool, const grn_rankings *database,
                                         const bool *wanted, int32_t ranks, grn_hit_index *index);

#endif
