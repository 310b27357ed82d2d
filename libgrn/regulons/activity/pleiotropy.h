/* VIPER's correction for pleiotropy, as decoupler makes it. Of two regulons that both stand out in
 * a sample, the one that owes more to the genes that they share has less say in those. */
#ifndef GRN_REGULONS_ACTIVITY_PLEIOTROPY_H
#define GRN_REGULONS_ACTIVITY_PLEIOTROPY_H

#include "regulons/activity/area.h"
#include "regulons/activity/membership.h"

typedef struct grn_pleiotropy_rule {
    double least_score; /* above which a regulon stands out */
    int64_t overlap;    /* two regulons are compared if they share more genes than this */
    double penalty;
    int64_t *by_name; /* the columns in order; it decides between two that are equally good */
} grn_pleiotropy_rule;

/* One sample. */
typedef struct grn_signature {
    const int32_t *tie_of;  /* by gene */
    const double *offsets;  /* by tie */
    const grn_tails *tails; /* by tie, as if this were the only sample */
} grn_signature;

typedef struct grn_pleiotropy grn_pleiotropy;

/* One worker's room. The members and the rule must last as long as `pool`. */
GRN_MUST_CHECK grn_status grn_pleiotropy_new(grn_pool *pool, const grn_membership *members,
                                             int64_t genes, const grn_pleiotropy_rule *rule,
                                             grn_pleiotropy **room);

/* Changes the scores, by column, of the regulons that are penalised. */
GRN_MUST_CHECK grn_status grn_correct_pleiotropy(grn_pleiotropy *room, grn_signature sample,
                                                 double *scores);

#endif
