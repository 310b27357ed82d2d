#include "regulons/contrast/regulators.h"

#include <math.h>

#include "core/poll.h"
#include "regulons/contrast/tabulate.h"
#include "regulons/contrast/unit_test.h"

static grn_status find_scored(grn_pool *pool, const grn_activity *activity, bool **scored)
{
    const int64_t samples = activity->data->samples->count;
    GRN_NEW(pool, *scored, samples);
    for (int64_t column = 0; column < activity->columns->count; column++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t s = 0; s < samples; s++)
            (*scored)[s] |= isfinite(activity->values[column * samples + s]);
    }
    return GRN_OK;
}

/* Each pseudobulk's mean and variance, by Welford's updates. */
static void summarise(const grn_study *study, const double *values, double *squares,
                      grn_summary *summaries)
{
    GRN_ZERO(squares, study->count);
    for (int64_t s = 0; s < study->by->count; s++) {
        const int32_t place = study->pseudobulk_of[s];
        if (place < 0 || !isfinite(values[s]))
            continue;
        grn_summary *own = &summaries[place];
        const double step = values[s] - own->estimate;
        own->support++;
        own->estimate += step / (double)own->support;
        squares[place] += step * (values[s] - own->estimate);
    }
    for (int64_t i = 0; i < study->count; i++) {
        summaries[i].noise = (float)(squares[i] / fmax((double)summaries[i].support - 1, 1));
        if (summaries[i].support == 0)
            summaries[i].estimate = (double)NAN;
    }
}

grn_status grn_compare_regulators(grn_pool *pool, const grn_study_request *request,
                                  const grn_activity *activity, grn_differences *table)
{
    const int64_t columns = activity->columns->count;
    grn_study study;
    grn_summary *summaries;
    const char **names;
    double *squares;
    int64_t *order;
    bool *scored;
    GRN_TRY(find_scored(pool, activity, &scored));
    GRN_TRY(grn_study_init(pool, request, activity->data, scored, &study));
    GRN_TRY(grn_pool_hold(&table->object.pool, activity->columns));
    GRN_TRY(grn_names_sorted(pool, activity->columns, &order));
    GRN_NEW(pool, summaries, grn_product(columns, study.count));
    GRN_NEW(pool, squares, study.count);
    GRN_NEW(pool, names, columns);
    for (int64_t i = 0; i < columns; i++) {
        GRN_TRY(grn_poll(pool->ctx));
        names[i] = activity->columns->items[order[i]];
        summarise(&study, grn_activity_values(activity, order[i]), squares,
                  summaries + i * study.count);
    }
    const grn_unit_test test = {.summaries = summaries, .features = columns};
    const grn_tabulation how = {
        .features = columns, .regulators = names, .compare = grn_compare_units, .job = &test};
    return grn_tabulate(pool->ctx, &study, &how, table);
}
