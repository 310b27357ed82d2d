#include "core/options.h"
#include "core/poll.h"
#include "data/activity.h"
#include "regulons/matching.h"
#include "stats/measurement.h"

struct grn_estimator {
    grn_object object;
    grn_options *options;
};

static const grn_option_spec OPTIONS[] = {
    {"min-genes", GRN_OPTION_INT, "5", "1 to 1000000", "the fewest measured genes of a regulon"},
    {0}};

const char *grn_estimator_list(int64_t index)
{
    return index == 0 ? "ulm" : NULL;
}

grn_status grn_estimator_new(grn_context *context, const char *method, grn_estimator **estimator)
{
    GRN_REQUIRE_IN(context, method && estimator);
    GRN_SCRATCH(pool, context);
    grn_estimator *made;
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_estimator_list, "method", method, &index));
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_options_new(&made->object.pool, "ulm", OPTIONS, NULL, &made->options));
    *estimator = grn_retain(made);
    return GRN_OK;
}

void grn_estimator_free(grn_estimator *estimator)
{
    grn_release(estimator);
}

const char *grn_estimator_method(const grn_estimator *estimator)
{
    return estimator ? "ulm" : NULL;
}

const char *grn_estimator_summary(const grn_estimator *estimator)
{
    return estimator ? "the t-value of a sample's regression on one regulon's weights" : NULL;
}

grn_options *grn_estimator_options(grn_estimator *estimator)
{
    return estimator ? estimator->options : NULL;
}

static grn_status choose_columns(const int64_t *gene_of, int64_t fewest, grn_activity *made)
{
    grn_pool *own = &made->object.pool;
    const grn_regulons *regulons = made->regulons;
    grn_names *columns;
    GRN_TRY(grn_names_new(own, &columns));
    GRN_NEW(own, made->regulon_of, regulons->names->count);
    GRN_NEW(own, made->measured, regulons->names->count);
    for (int64_t r = 0; r < regulons->names->count; r++) {
        int64_t count = 0;
        for (int64_t i = 0; i < regulons->items[r].count; i++)
            count += gene_of[grn_members_of(regulons, r)[i].gene] >= 0;
        if (count < fewest)
            continue;
        made->regulon_of[columns->count] = r;
        made->measured[columns->count] = count;
        GRN_TRY(grn_names_append(columns, regulons->names->items[r]));
    }
    if (columns->count == 0)
        return GRN_FAIL(own->ctx, GRN_ERROR_DATA, "no regulon has %lld measured genes",
                        (long long)fewest);
    made->columns = columns;
    GRN_NEW(own, made->values, grn_product(columns->count, made->data->samples->count));
    return GRN_OK;
}

static grn_status score(grn_pool *pool, const grn_dataset *data, const int64_t *gene_of,
                        grn_activity *made)
{
    const int64_t samples = data->samples->count;
    grn_gene_buffer buffer;
    double *sums, *squares, *products, genes = 0;
    int64_t *place;
    GRN_TRY(grn_gene_buffer_init(pool, data, &buffer));
    GRN_TRY(grn_names_locate(pool, made->data->samples, data->samples, &place));
    GRN_NEW(pool, sums, samples);
    GRN_NEW(pool, squares, samples);
    GRN_NEW(pool, products, samples);
    for (int64_t gene = 0; gene < data->measured->count; gene++) {
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, &buffer);
        genes += grn_dataset_count_nonzero(data, gene) > 0;
        for (int64_t i = 0; i < entries.count; i++) {
            sums[grn_entry_sample(entries, i)] += entries.values[i];
            squares[grn_entry_sample(entries, i)] += entries.values[i] * entries.values[i];
        }
    }
    for (int64_t column = 0; column < made->columns->count; column++) {
        const grn_member *members = grn_members_of(made->regulons, made->regulon_of[column]);
        double sum = 0, square = 0;
        GRN_TRY(grn_poll(pool->ctx));
        GRN_ZERO(products, samples);
        for (int64_t m = 0; m < made->regulons->items[made->regulon_of[column]].count; m++) {
            if (gene_of[members[m].gene] < 0)
                continue;
            const grn_const_entries entries =
                grn_dataset_fetch_entries(data, gene_of[members[m].gene], &buffer);
            sum += members[m].weight;
            square += members[m].weight * members[m].weight;
            for (int64_t i = 0; i < entries.count; i++)
                products[grn_entry_sample(entries, i)] += members[m].weight * entries.values[i];
        }
        for (int64_t row = 0; row < made->data->samples->count; row++) {
            const int64_t s = place[row];
            const double r = s < 0 ? (double)NAN
                                   : (products[s] - sum * sums[s] / genes) /
                                         sqrt((square - sum * sum / genes) *
                                              (squares[s] - sums[s] * sums[s] / genes));
            made->values[column * made->data->samples->count + row] =
                r * sqrt((genes - 2) / ((1 - r + 2.2e-16) * (1 + r + 2.2e-16)));
        }
    }
    return GRN_OK;
}

grn_status grn_estimator_run(const grn_estimator *estimator, const grn_regulons *regulons,
                             const grn_dataset *dataset, grn_activity **activity)
{
    GRN_REQUIRE(estimator, regulons && dataset && activity);
    GRN_SCRATCH(pool, estimator->object.pool.ctx);
    grn_measurement measurement;
    const grn_dataset *data = dataset;
    grn_activity *made;
    int64_t *gene_of;
    GRN_TRY(grn_check_regulon_names(pool.ctx, regulons, dataset));
    GRN_TRY(grn_measure_depths(&pool, dataset, !grn_facts_find(&dataset->facts, "preparations"),
                               &measurement));
    if (measurement.sizes) {
        grn_log_measurement(&measurement);
        GRN_TRY(grn_measured_dataset(&pool, &measurement, &data));
    }
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_pool_hold(&made->object.pool, regulons));
    GRN_TRY(grn_pool_hold(&made->object.pool, dataset));
    made->method = "ulm";
    made->regulons = regulons;
    made->data = dataset;
    made->cells = measurement.cells;
    GRN_TRY(grn_names_locate(&pool, regulons->genes, data->measured, &gene_of));
    for (int64_t i = 0; i < regulons->genes->count; i++)
        if (gene_of[i] >= 0 && grn_dataset_count_nonzero(data, gene_of[i]) == 0)
            gene_of[i] = -1;
    GRN_TRY(choose_columns(gene_of, grn_option_int(estimator->options, 0), made));
    GRN_TRY(score(&pool, data, gene_of, made));
    *activity = grn_retain(made);
    return GRN_OK;
}
