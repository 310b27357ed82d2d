/* What motif pruning found: a row for each motif that is enriched in a module and is annotated to
 * the module's regulator. These are the rows of pySCENIC's regulons.csv. */
#ifndef GRN_DATA_ENRICHMENTS_H
#define GRN_DATA_ENRICHMENTS_H

#include "data/regulons.h"

typedef struct grn_enrichment {
    const char *regulator, *motif, *annotation;
    const char *database, *label; /* the label is the module's; either may be "" */
    int8_t sign;
    double auc, nes, q_value, identity;
    int64_t rank_at_max;

    int64_t regulon;      /* the one that it is part of */
    int64_t first, count; /* its leading edge among the members, in the order of their ranks */
} grn_enrichment;

typedef struct grn_enrichments {
    grn_object object;
    grn_names *regulons, *genes, *texts;
    grn_enrichment *rows;
    grn_member *members; /* their weights have the sign of their row */
    int64_t *best;       /* by regulon: its row with the largest NES */
    int64_t count, capacity, member_count, member_capacity, best_capacity;
} grn_enrichments;

GRN_MUST_CHECK grn_status grn_enrichments_new(grn_pool *pool, grn_enrichments **found);

/* Adds a row with no members yet. Its texts are copied, and its last three fields are set here. */
GRN_MUST_CHECK grn_status grn_enrichments_begin(grn_enrichments *found, grn_enrichment row);

/* Adds to the last row's leading edge. Only the size of the weight counts, and 0 adds nothing. */
GRN_MUST_CHECK grn_status grn_enrichments_add(grn_enrichments *found, const char *gene,
                                              double weight, double stability);

/* A name with "(+)" or "(-)" after it, and then ":label" unless the label is NULL. */
GRN_MUST_CHECK grn_status grn_signed_name(grn_pool *pool, const char *name, int8_t sign,
                                          const char *label, const char **spelled);

#endif
