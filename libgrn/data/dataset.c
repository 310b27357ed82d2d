/* A dataset's names and values. */
#include "data/dataset.h"

#include <math.h>

#include "core/summary.h"
#include "exec/executor.h"

grn_status grn_dataset_new(grn_pool *pool, const grn_names *genes, const grn_names *samples,
                           grn_dataset **dataset)
{
    GRN_TRY(grn_names_check_distinct(pool->ctx, genes, "gene"));
    grn_dataset *data;
    GRN_NEW_OBJECT(pool, data);
    grn_pool *own = &data->object.pool;
    GRN_TRY(grn_pool_hold(own, genes));
    GRN_TRY(grn_pool_hold(own, samples));
    data->genes = genes;
    data->samples = samples;

    int64_t *all;
    GRN_NEW(own, all, genes->count);
    for (int64_t gene = 0; gene < genes->count; gene++)
        all[gene] = gene;
    data->all = data->regulators = data->targets = (grn_gene_subset){genes, all, genes->count};

    GRN_TRY(grn_names_new(own, &data->stimuli));
    GRN_TRY(grn_names_new(own, &data->sources));
    GRN_NEW(own, data->sample_info, samples->count);
    for (int64_t s = 0; s < samples->count; s++)
        data->sample_info[s] = (grn_sample){
            .stimulus = -1, .series = -1, .point = s, .next_replicate = -1, .previous = -1};
    *dataset = data;
    return GRN_OK;
}

grn_status grn_dataset_new_dense(grn_pool *pool, const grn_names *genes, const grn_names *samples,
                                 grn_dataset **dataset)
{
    GRN_TRY(grn_check_budget(pool->ctx, "expression values", genes->count, samples->count,
                             sizeof(double)));
    GRN_TRY(grn_dataset_new(pool, genes, samples, dataset));
    GRN_NEW(&(*dataset)->object.pool, (*dataset)->values, genes->count * samples->count);
    return GRN_OK;
}

void grn_dataset_free(grn_dataset *dataset)
{
    grn_release(dataset);
}

const double *grn_dataset_fetch(const grn_dataset *dataset, int64_t gene, double *buffer)
{
    if (!dataset->offsets)
        return dataset->values + gene * dataset->samples->count;
    GRN_ZERO(buffer, dataset->samples->count);
    for (int64_t i = dataset->offsets[gene]; i < dataset->offsets[gene + 1]; i++)
        buffer[dataset->indexes[i]] = dataset->values[i];
    return buffer;
}

static bool gene_varies(const grn_dataset *dataset, int64_t gene)
{
    const grn_entries entries = grn_dataset_entries(dataset, gene);
    if (entries.count == dataset->samples->count)
        return grn_values_vary(entries.values, entries.count);
    const grn_range range =
        entries.count ? grn_range_of(entries.values, entries.count) : (grn_range){0};
    return grn_range_varies((grn_range){fmin(range.low, 0), fmax(range.high, 0)});
}

grn_status grn_dataset_varying(grn_pool *pool, const grn_dataset *dataset, bool **varies)
{
    GRN_NEW(pool, *varies, dataset->genes->count);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        (*varies)[gene] = gene_varies(dataset, gene);
    }
    return GRN_OK;
}

grn_status grn_dataset_find_constant_genes(const grn_dataset *dataset, bool *constant)
{
    GRN_REQUIRE(dataset, constant);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++)
        constant[gene] = !gene_varies(dataset, gene);
    return GRN_OK;
}

bool grn_dataset_is_sparse(const grn_dataset *dataset)
{
    return dataset && dataset->offsets;
}

int64_t grn_dataset_gene_count(const grn_dataset *dataset)
{
    return dataset ? dataset->genes->count : 0;
}

int64_t grn_dataset_sample_count(const grn_dataset *dataset)
{
    return dataset ? dataset->samples->count : 0;
}

const char *grn_dataset_gene_name(const grn_dataset *dataset, int64_t gene)
{
    return dataset ? grn_names_at(dataset->genes, gene) : NULL;
}

const char *grn_dataset_sample_name(const grn_dataset *dataset, int64_t sample)
{
    return dataset ? grn_names_at(dataset->samples, sample) : NULL;
}

const char *grn_dataset_source(const grn_dataset *dataset, int64_t index)
{
    return dataset ? grn_names_at(dataset->sources, index) : NULL;
}

int64_t grn_dataset_find_gene(const grn_dataset *dataset, const char *name)
{
    return dataset && name ? grn_names_find(dataset->genes, name) : -1;
}

int64_t grn_dataset_find_sample(const grn_dataset *dataset, const char *name)
{
    return dataset && name ? grn_names_find(dataset->samples, name) : -1;
}

grn_status grn_dataset_copy_gene(const grn_dataset *dataset, int64_t gene, double *values)
{
    GRN_REQUIRE(dataset, values && grn_in_range(gene, dataset->genes->count));
    memmove(values, grn_dataset_fetch(dataset, gene, values),
            (size_t)dataset->samples->count * sizeof *values);
    return GRN_OK;
}

grn_status grn_dataset_copy_sample(const grn_dataset *dataset, int64_t sample, double *values)
{
    GRN_REQUIRE(dataset, values && grn_in_range(sample, dataset->samples->count));
    for (int64_t gene = 0; gene < dataset->genes->count; gene++)
        values[gene] = grn_entries_at(grn_dataset_entries(dataset, gene), sample);
    return GRN_OK;
}
