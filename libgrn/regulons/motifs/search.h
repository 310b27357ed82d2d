/* Finds the enriched motifs of each module in one database. */
#ifndef GRN_REGULONS_MOTIFS_SEARCH_H
#define GRN_REGULONS_MOTIFS_SEARCH_H

#include "data/enrichments.h"
#include "regulons/motifs/annotations.h"
#include "regulons/motifs/database.h"

typedef struct grn_motif_criteria {
    double auc_fraction, least_nes, most_q_value, least_identity, most_missing;
    int64_t ranks;
    bool weighted;
} grn_motif_criteria;

/* The members of a regulon that have one sign. */
typedef struct grn_module {
    int64_t regulon;
    int8_t sign;
} grn_module;

typedef struct grn_motif_search {
    grn_motif_criteria criteria;
    const grn_motif_links *links;
    const grn_regulons *regulons;
    const grn_module *modules;
    int64_t module_count;
} grn_motif_search;

/* One motif of one module. Its leading edge follows it, as places among the regulon's members. */
typedef struct grn_motif_find {
    int64_t link, rank_at_max, count;
    double auc, nes;
} grn_motif_find;

/* A module's finds, one after another. */
typedef struct grn_motif_finds {
    char *bytes;
    int64_t size;
} grn_motif_finds;

/* Gives the finds of each module. Fails with the cause if no module can be tested. */
GRN_MUST_CHECK grn_status grn_search_motifs(grn_pool *pool, const grn_motif_search *search,
                                            const grn_rankings *database, grn_motif_finds **finds);

#endif
