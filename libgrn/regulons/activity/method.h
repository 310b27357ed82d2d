/* What a method of estimating activity provides. */
#ifndef GRN_REGULONS_ACTIVITY_METHOD_H
#define GRN_REGULONS_ACTIVITY_METHOD_H

#include "core/options.h"
#include "regulons/activity/membership.h"

/* One run. Workers only read it. */
typedef struct grn_scoring {
    const grn_options *options;
    const grn_names *tie_order; /* or NULL */
    grn_levels levels;
    grn_membership members;

    /* What the method's set_up() leaves. */
    void *plan;
    double freedom;      /* as in an activity */
    bool *left_out;      /* by column; it has said why */
    double worker_bytes; /* the most that a worker's room takes, where that may be much */
} grn_scoring;

typedef struct grn_estimator_kind {
    const char *name, *summary;
    const grn_option_spec *options;
    bool ranks, silent_genes; /* as in grn_level_needs */
    bool takes_tie_order, has_p_values;

    /* Optional. Changes the rule for members from that of the linear models. */
    void (*choose_members)(const grn_options *options, grn_member_rule *rule);
    grn_status (*set_up)(grn_pool *pool, grn_scoring *run);

    /* Optional. Makes one worker's room. */
    grn_status (*prepare)(grn_pool *pool, const grn_scoring *run, void **room);

    /* Fills scores[column][sample of the block], which start as zeros. A sample whose levels are
     * all the same gets NaN. */
    grn_status (*score)(const grn_scoring *run, grn_block_reader *block, void *room,
                        double *scores);
} grn_estimator_kind;

extern const grn_estimator_kind grn_estimator_ulm, grn_estimator_mlm, grn_estimator_aucell,
    grn_estimator_viper;

#endif
