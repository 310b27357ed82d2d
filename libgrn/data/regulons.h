/* The inside of regulons, and how they are filled: a regulon is begun, and then given members. */
#ifndef GRN_DATA_REGULONS_H
#define GRN_DATA_REGULONS_H

#include <grn/regulons.h>

#include "data/names.h"

typedef struct grn_member {
    int64_t gene; /* among the regulons' genes */
    double weight, stability;
} grn_member;

typedef struct grn_regulon {
    const char *regulator;
    const char *label;    /* the rule that made one of SCENIC's modules, such as "top50"; or NULL */
    int8_t sign;          /* of all its members, where they were chosen by sign; otherwise 0 */
    int64_t first, count; /* among the members */
} grn_regulon;

struct grn_regulons {
    grn_object object;
    grn_names *names, *genes;
    grn_regulon *items; /* one for each name */
    grn_member *members;
    int64_t capacity, member_count, member_capacity;
    const grn_network *source;                 /* or NULL */
    const struct grn_enrichments *enrichments; /* the motifs that pruning found, or NULL */
};

GRN_MUST_CHECK grn_status grn_regulons_new(grn_pool *pool, grn_regulons **regulons);

/* The texts are copied. Fails with GRN_ERROR_DATA on a name that is there already. */
GRN_MUST_CHECK grn_status grn_regulons_begin(grn_regulons *regulons, const char *name,
                                             const char *regulator, const char *label, int8_t sign);

/* Adds to the last regulon. A weight of 0 adds nothing. */
GRN_MUST_CHECK grn_status grn_regulons_add(grn_regulons *regulons, const char *gene, double weight,
                                           double stability);

/* Puts each regulon's members in order of falling size of weight, and then by name. A gene that is
 * repeated keeps its largest. Call it once, when all are added. */
GRN_MUST_CHECK grn_status grn_regulons_finish(grn_regulons *regulons);

bool grn_has_stabilities(const grn_regulons *regulons);

/* How many of a regulon's members have weights of this sign. */
int64_t grn_count_of_sign(const grn_regulons *regulons, int64_t regulon, int8_t sign);

static inline const grn_member *grn_members_of(const grn_regulons *regulons, int64_t regulon)
{
    return regulons->members + regulons->items[regulon].first;
}

#endif
