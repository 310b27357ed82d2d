#include "regulons/contrast/regulators.h"

#include <math.h>

#include "core/poll.h"
#include "data/views.h"
#include "regulons/contrast/across_units.h"
#include "regulons/contrast/layout.h"
#include "regulons/contrast/tabulate.h"
#include "regulons/contrast/thinning.h"
#include "stats/measurement.h"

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

/* How many genes each pseudobulk's cells detect, on average. */
static grn_status find_depths(grn_pool *pool, const grn_dataset *data, const grn_study *study,
                              double **depths)
{
    const grn_dataset whole = grn_dataset_as_read(data);
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(pool, &whole, &buffer));
    GRN_NEW(pool, *depths, study->count);
    for (int64_t gene = 0; gene < whole.genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const grn_const_entries entries = grn_fetch_detected(&whole, gene, &buffer, &(double){0});
        for (int64_t i = 0; i < entries.count; i++)
            if (study->pseudobulk_of[entries.indexes[i]] >= 0)
                (*depths)[study->pseudobulk_of[entries.indexes[i]]]++;
    }
    for (int64_t i = 0; i < study->count; i++)
        (*depths)[i] /= (double)study->pseudobulks[i].size;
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
    grn_study study;
    grn_summary *summaries;
    const char **names;
    double *squares, *depths = NULL;
    int64_t *order;
    bool *scored;
    GRN_TRY(find_scored(pool, activity, &scored));
    GRN_TRY(grn_lay_out_study(pool, request, activity->data, scored, &study));
    if (request->thin && study.cells && study.unit && activity->depths)
        GRN_TRY(grn_even_depths(pool, &study, &activity));
    const int64_t columns = activity->columns->count;
    if (study.cells)
        GRN_TRY(find_depths(pool, activity->data, &study, &depths));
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
    const grn_unit_summaries test = {.summaries = summaries, .features = columns};
    const grn_tabulation how = {.features = columns,
                                .regulators = names,
                                .depths = depths,
                                .compare = grn_compare_units,
                                .job = &test};
    return grn_tabulate(pool->ctx, &study, &how, table);
}
