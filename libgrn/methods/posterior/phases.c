#include "methods/posterior/phases.h"

#include <math.h>

#include "core/poll.h"

static const double LEAST_RISE = 1.2, STANDARD_ERRORS = 3; /* a rise in the mean squared step */

typedef struct {
    double squares, count, span;
} motion;

/* By depth in a series, the squared steps of all genes, each in units of its own spread. */
static grn_status measure_motion(grn_pool *pool, const grn_noise *noise, const int64_t *depths,
                                 motion **by_depth)
{
    const grn_dataset *data = noise->data;
    const int64_t samples = data->samples->count;
    double *levels;
    GRN_NEW(pool, levels, samples);
    GRN_NEW(pool, *by_depth, samples + 1);
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const double deviation =
            grn_spread_of(grn_noise_levels(noise, gene, levels), samples).deviation;
        for (int64_t s = 0; deviation > 0 && s < samples; s++) {
            if (data->sample_info[s].previous < 0)
                continue;
            const double step = (levels[s] - levels[data->sample_info[s].previous]) / deviation;
            motion *at = &(*by_depth)[depths[s]];
            *at = (motion){at->squares + step * step, at->count + 1,
                           at->span + data->sample_info[s].step};
        }
    }
    return GRN_OK;
}

/* The depth of the clearest change point that most series reach, or 0. A longer step moves further
 * without one. */
static int64_t find_change_point(const motion *by_depth)
{
    int64_t change_point = 0;
    double clearest = 0;
    for (int64_t depth = 2; 2 * by_depth[depth].count > by_depth[1].count; depth++) {
        const motion *before = &by_depth[depth - 1], *now = &by_depth[depth];
        const double longer = fmax(now->span / now->count / (before->span / before->count), 1);
        const double rise =
            now->squares / now->count / (before->squares / before->count) / (longer * longer);
        const double excess =
            rise - LEAST_RISE - STANDARD_ERRORS * sqrt(2 / now->count + 2 / before->count);
        if (excess > clearest) {
            clearest = excess;
            change_point = depth;
        }
    }
    return change_point;
}

grn_status grn_find_phases(grn_pool *pool, const grn_design *design, const grn_noise *noise,
                           int64_t **phases, int64_t *count)
{
    const grn_dataset *data = design->data;
    GRN_NEW(pool, *phases, design->count);
    for (int64_t row = 0; row < design->count; row++)
        (*phases)[row] = data->sample_info[design->rows[row].sample].stimulus;
    *count = data->stimuli->count;
    if (*count > 0 || design->tau == 0)
        return GRN_OK;

    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *origins, *depths, *first_phase; /* by origin, from 1 */
    motion *by_depth;
    GRN_TRY(grn_dataset_origins(&scratch, data, &origins, &depths));
    GRN_TRY(measure_motion(&scratch, noise, depths, &by_depth));
    GRN_NEW(&scratch, first_phase, data->samples->count);
    const int64_t change_point = find_change_point(by_depth);
    for (int64_t row = 0; change_point && row < design->count; row++) {
        const int64_t later = design->rows[row].later;
        if (later < 0)
            continue;
        if (!first_phase[origins[later]])
            first_phase[origins[later]] = (*count += 2) - 1;
        (*phases)[row] = first_phase[origins[later]] - (depths[later] < change_point);
    }
    if (change_point)
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "the series all speed up at step %lld, so their conditions are taken to change "
                "there; a stimulus column in the sample sheet would say how",
                (long long)change_point);
    return GRN_OK;
}
