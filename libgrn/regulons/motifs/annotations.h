/* The links from motifs to the regulators that bind them. */
#ifndef GRN_REGULONS_MOTIFS_ANNOTATIONS_H
#define GRN_REGULONS_MOTIFS_ANNOTATIONS_H

#include "data/names.h"

typedef struct grn_motif_link {
    int64_t motif;
    double q_value, identity;
    const char *description;
    int64_t previous; /* the regulator's link before this one, or -1 */
} grn_motif_link;

typedef struct grn_motif_links {
    grn_object object;
    grn_names *motifs, *regulators;
    grn_motif_link *items;
    int64_t *last; /* by regulator: its last link */
    int64_t count, capacity, last_capacity;
} grn_motif_links;

GRN_MUST_CHECK grn_status grn_motif_links_new(grn_pool *pool, grn_motif_links **links);

/* The texts are copied. */
GRN_MUST_CHECK grn_status grn_motif_links_add(grn_motif_links *links, const char *motif,
                                              const char *regulator, double q_value,
                                              double identity, const char *description);

/* Adds the rows of a cisTarget table. */
GRN_MUST_CHECK grn_status grn_motif_links_read(grn_motif_links *links, const char *path);

#endif
