/* A dataset's names and values. */
#include "data/dataset.h"

#include <math.h>

#include "core/executor.h"
#include "math/order.h"
#include "math/summary.h"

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

typedef struct {
    int64_t genes, samples;
    const char *const *gene_names, *const *sample_names;
} shape;

static grn_status new_from_shape(grn_pool *pool, shape given, bool dense, grn_dataset **dataset)
{
    if (given.genes < 1 || given.samples < 1)
        return GRN_FAIL(pool->ctx, GRN_ERROR_ARGUMENT,
                        "a dataset needs at least one gene and one sample");
    if (given.genes > INT32_MAX || given.samples > INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT,
                        "a dataset has at most %d genes and as many samples", INT32_MAX);
    if (dense) /* before the names, so that the refusal is quick */
        GRN_TRY(grn_check_budget(pool->ctx, "expression values", given.genes, given.samples,
                                 sizeof(double)));
    grn_names *genes, *samples;
    GRN_TRY(grn_names_from(pool, given.gene_names, given.genes, "G", &genes));
    GRN_TRY(grn_names_from(pool, given.sample_names, given.samples, "S", &samples));
    return (dense ? grn_dataset_new_dense : grn_dataset_new)(pool, genes, samples, dataset);
}

static grn_status store(grn_dataset *data, int64_t place, int64_t gene, int64_t sample,
                        double value)
{
    if (!(fabs(value) <= GRN_MAX_VALUE))
        return GRN_FAIL(data->object.pool.ctx, GRN_ERROR_DATA,
                        "gene %s is %g in sample %s; values must be finite and at most %g in size",
                        data->genes->items[gene], value, data->samples->items[sample],
                        GRN_MAX_VALUE);
    data->values[place] = value + 0.0; /* -0 becomes 0, as it would in a sparse matrix */
    return GRN_OK;
}

grn_status grn_dataset_from_dense(grn_context *context, int64_t genes, int64_t samples,
                                  const char *const *gene_names, const char *const *sample_names,
                                  const double *values, int64_t gene_stride, int64_t sample_stride,
                                  grn_dataset **dataset)
{
    GRN_REQUIRE_IN(context, values && dataset);
    GRN_SCRATCH(pool, context);
    grn_dataset *data;
    GRN_TRY(new_from_shape(&pool, (shape){genes, samples, gene_names, sample_names}, true, &data));
    for (int64_t g = 0; g < genes; g++) {
        const double *given = values + g * gene_stride;
        double *restrict own = data->values + g * samples;
        uint64_t faults = 0; /* the top bit, if any value is too large or NaN */
        for (int64_t s = 0; s < samples; s++) {
            own[s] = given[s * sample_stride] + 0.0;
            faults |= grn_bits_of(GRN_MAX_VALUE) - grn_bits_of(fabs(own[s]));
        }
        for (int64_t s = 0; faults >> 63 && s < samples; s++) /* to name it */
            GRN_TRY(store(data, g * samples + s, g, s, own[s]));
    }
    *dataset = grn_retain(data);
    return GRN_OK;
}

typedef struct {
    bool by_gene;
    const int64_t *offsets, *indexes;
    const double *values;
} compressed;

/* Checks the caller's structure, and counts each gene's entries into the dataset's offsets. */
static grn_status count_entries(grn_dataset *data, compressed given, int64_t lines, int64_t length)
{
    grn_context *ctx = data->object.pool.ctx;
    for (int64_t line = 0; line < lines; line++)
        if (given.offsets[0] != 0 || given.offsets[line + 1] < given.offsets[line])
            return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT,
                            "offsets must start at 0 and never fall; see offset %lld",
                            (long long)line);
    for (int64_t line = 0; line < lines; line++) {
        for (int64_t i = given.offsets[line]; i < given.offsets[line + 1]; i++) {
            if (!grn_in_range(given.indexes[i], length))
                return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT,
                                "index %lld is %lld, which is outside 0 to %lld", (long long)i,
                                (long long)given.indexes[i], (long long)length - 1);
            data->offsets[(given.by_gene ? line : given.indexes[i]) + 1]++;
        }
    }
    for (int64_t gene = 0; gene < data->genes->count; gene++)
        data->offsets[gene + 1] += data->offsets[gene];
    return GRN_OK;
}

static grn_status from_compressed(grn_context *context, shape size, compressed given,
                                  grn_dataset **dataset)
{
    GRN_REQUIRE_IN(context, given.offsets && given.indexes && given.values && dataset);
    GRN_SCRATCH(pool, context);
    grn_dataset *data;
    GRN_TRY(new_from_shape(&pool, size, false, &data));
    const int64_t lines = given.by_gene ? size.genes : size.samples;
    GRN_NEW(&data->object.pool, data->offsets, size.genes + 1);
    GRN_TRY(count_entries(data, given, lines, given.by_gene ? size.samples : size.genes));
    GRN_NEW(&data->object.pool, data->values, given.offsets[lines]);
    GRN_NEW(&data->object.pool, data->indexes, given.offsets[lines]);

    int64_t *filled;
    GRN_NEW(&pool, filled, size.genes);
    for (int64_t line = 0; line < lines; line++) {
        for (int64_t i = given.offsets[line]; i < given.offsets[line + 1]; i++) {
            const int64_t gene = given.by_gene ? line : given.indexes[i];
            const int64_t sample = given.by_gene ? given.indexes[i] : line;
            const int64_t place = data->offsets[gene] + filled[gene]++;
            data->indexes[place] = (int32_t)sample;
            GRN_TRY(store(data, place, gene, sample, given.values[i]));
        }
    }
    *dataset = grn_retain(data);
    return GRN_OK;
}

grn_status grn_dataset_from_csr(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const int64_t *offsets, const int64_t *indexes,
                                const double *values, grn_dataset **dataset)
{
    return from_compressed(context, (shape){genes, samples, gene_names, sample_names},
                           (compressed){true, offsets, indexes, values}, dataset);
}

grn_status grn_dataset_from_csc(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const int64_t *offsets, const int64_t *indexes,
                                const double *values, grn_dataset **dataset)
{
    return from_compressed(context, (shape){genes, samples, gene_names, sample_names},
                           (compressed){false, offsets, indexes, values}, dataset);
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
        buffer[dataset->indexes[i]] += dataset->values[i];
    return buffer;
}

grn_status grn_dataset_varying(grn_pool *pool, const grn_dataset *dataset, bool **varies)
{
    double *buffer;
    GRN_NEW(pool, *varies, dataset->genes->count);
    GRN_NEW(pool, buffer, dataset->samples->count);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        (*varies)[gene] =
            grn_values_vary(grn_dataset_fetch(dataset, gene, buffer), dataset->samples->count);
    }
    return GRN_OK;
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
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    double *buffer;
    GRN_NEW(&pool, buffer, dataset->samples->count);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++)
        values[gene] = grn_dataset_fetch(dataset, gene, buffer)[sample];
    return GRN_OK;
}
