/* One round of posterior for a block of targets: weigh the rows by what the last round left
 * unexplained, screen the regulators, sample, and estimate the target's decay again. */
#ifndef GRN_METHODS_POSTERIOR_TARGET_H
#define GRN_METHODS_POSTERIOR_TARGET_H

#include "data/prior.h"
#include "methods/posterior/rows.h"
#include "methods/posterior/selection.h"

enum {
    GRN_POSTERIOR_BLOCK = 8,
    GRN_POSTERIOR_TERMS = 24 /* the likeliest regulators, which are carried to the next round */
};

/* What a round knows of a target. */
typedef struct grn_target_belief {
    uint8_t started;    /* not a bool, since stored bytes can hold anything */
    double persistence; /* a, over the median step */
    int32_t places[GRN_PLACES];
    int32_t term_count;
    struct {
        int32_t regulator;
        float level, square; /* its coefficients */
    } terms[GRN_POSTERIOR_TERMS];
} grn_target_belief;

typedef struct grn_posterior_round {
    const grn_posterior_rows *rows;
    const grn_target_belief *beliefs; /* by target */
    const double *log_odds;           /* by regulator */
    grn_prior prior;
    double prior_log_odds;
    bool prior_is_mask;
    double worth[2]; /* of a steady state and of a step, in independent rows */
    int64_t candidates, sweeps;
    uint64_t seed;
} grn_posterior_round;

typedef struct grn_posterior_room grn_posterior_room;

GRN_MUST_CHECK grn_status grn_posterior_room_new(grn_pool *pool, const grn_posterior_round *round,
                                                 grn_posterior_room **room);

/* Fills a belief for each target, and signed probabilities as [target][regulator]. Both start as 0.
 */
GRN_MUST_CHECK grn_status grn_posterior_update(grn_context *ctx, const grn_posterior_round *round,
                                               grn_posterior_room *room, int64_t first,
                                               int64_t count, grn_target_belief *beliefs,
                                               float *probabilities);

#endif
