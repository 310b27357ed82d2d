#include "regulons/contrast/thinning.h"

#include <math.h>

#include "core/poll.h"
#include "data/derived.h"
#include "data/views.h"
#include "regulons/activity/estimator.h"
#include "regulons/contrast/constants.h"
#include "stats/gsl.h"

enum {
    MOST_COIN_TOSSES = 200 /* past this, a rounded normal draw stands in */
};

typedef struct {
    double log_depth, units;
} group_depth;

/* Replaces the mean log depth of each of a stratum's pseudobulks by the share of counts to keep. A
 * group's depth is the mean of its units', as its activity nearly is. */
static void share_stratum(const grn_study *study, int64_t first, int64_t end, group_depth *groups,
                          double *depths)
{
    double lowest = HUGE_VAL;
    for (int64_t i = first; i < end; i++)
        groups[study->pseudobulks[i].group] = (group_depth){0};
    for (int64_t i = first; i < end; i++) {
        group_depth *own = &groups[study->pseudobulks[i].group];
        const double weight = fmin((double)study->pseudobulks[i].size / CROWDED_UNIT, 1);
        own->units += weight;
        own->log_depth += (depths[i] - own->log_depth) * weight / own->units;
    }
    /* A handful of shallow cells should not cost all the others their counts. */
    for (int64_t i = first; i < end; i++)
        if (groups[study->pseudobulks[i].group].units >= FEWEST_UNITS)
            lowest = fmin(lowest, groups[study->pseudobulks[i].group].log_depth);
    for (int64_t i = first; i < end; i++) {
        const double share = exp(lowest - groups[study->pseudobulks[i].group].log_depth);
        depths[i] = share < THINNED_BELOW ? fmax(share, LEAST_THINNED_SHARE) : 1;
    }
}

/* By pseudobulk. */
static grn_status find_shares(grn_pool *pool, const grn_study *study, const double *sizes,
                              double **shares)
{
    group_depth *groups;
    GRN_NEW(pool, groups, study->by->level_count);
    GRN_NEW(pool, *shares, study->count);
    for (int64_t s = 0; s < study->by->count; s++) {
        const int32_t place = study->pseudobulk_of[s];
        if (place >= 0)
            (*shares)[place] += log(sizes[s]) / (double)study->pseudobulks[place].size;
    }
    for (int64_t first = 0, end = 0; first < study->count; first = end) {
        while (end < study->count &&
               study->pseudobulks[end].stratum == study->pseudobulks[first].stratum)
            end++;
        share_stratum(study, first, end, groups, *shares);
    }
    return GRN_OK;
}

/* The fraction that an estimated count may have is kept or lost like one more molecule. */
static double thin_count(grn_random random, double count, double share)
{
    if (count > MOST_COIN_TOSSES)
        return fmax(
            round(grn_random_normal(&random, count * share, sqrt(count * share * (1 - share)))), 0);
    double kept = 0;
    for (int molecule = 0; molecule < count; molecule++)
        kept += grn_random_uniform(&random) < share ? fmin(count - molecule, 1) : 0;
    return kept;
}

/* Each draw is keyed by its gene's name and its cell's, and so depends on neither's place. */
static grn_status thin_counts(grn_pool *pool, const grn_study *study, const double *shares,
                              grn_dataset *data)
{
    const uint64_t seed = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_THINNING, 0).key;
    uint64_t *keys;
    GRN_NEW(pool, keys, data->samples->count);
    for (int64_t s = 0; s < data->samples->count; s++)
        keys[s] = grn_mix_bits(seed ^ grn_name_hash(data->samples->items[s]));
    for (int64_t gene = 0; gene < data->measured->count; gene++) {
        const grn_entries entries = grn_dataset_entries(data, gene);
        const uint64_t key = grn_name_hash(data->genes->items[gene]);
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t s = grn_entries_column(entries, i), place = study->pseudobulk_of[s];
            if (place >= 0 && shares[place] < 1)
                entries.values[i] = thin_count((grn_random){grn_mix_bits(key ^ keys[s]), 0},
                                               entries.values[i], shares[place]);
        }
    }
    return GRN_OK;
}

grn_status grn_even_depths(grn_pool *pool, const grn_study *study, const grn_activity **activity)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_activity *given = *activity;
    const grn_dataset counts = grn_dataset_unadjusted(given->data), *scored;
    grn_dataset *thinned;
    double *shares, least = 1;
    GRN_TRY(find_shares(&scratch, study, given->depths, &shares));
    for (int64_t i = 0; i < study->count; i++)
        least = fmin(least, shares[i]);
    if (least == 1)
        return GRN_OK;
    grn_log(pool->ctx, GRN_LOG_NOTE,
            "the groups differ in depth, which moves activities, so for the tests the deeper ones "
            "keep as few as %.0f%% of their counts; the contrast's option thin turns this off",
            100 * least);
    GRN_TRY(grn_dataset_derive(&scratch, &counts, &(grn_derivation){0}, &thinned));
    GRN_TRY(thin_counts(&scratch, study, shares, thinned));
    scored = thinned;
    if (given->data->view.covariates)
        GRN_TRY(
            grn_dataset_view_adjusted(&scratch, thinned, given->data->view.covariates, &scored));
    return grn_estimate_again(pool, given, scored, activity);
}
