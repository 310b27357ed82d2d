/* Datasets from a caller's arrays. */
#include "data/dataset.h"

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
        GRN_TRY(grn_dataset_check_dense(pool->ctx, given.genes, given.samples));
    grn_names *genes, *samples;
    GRN_TRY(grn_names_from(pool, given.gene_names, given.genes, "G", &genes));
    GRN_TRY(grn_names_from(pool, given.sample_names, given.samples, "S", &samples));
    return (dense ? grn_dataset_new_dense : grn_dataset_new)(pool, genes, samples, dataset);
}

static grn_status check_values(const grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(&pool, data, &buffer));
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, &buffer);
        const int64_t fault = grn_first_fault(entries.values, entries.count);
        if (fault >= 0)
            return GRN_FAIL(
                pool.ctx, GRN_ERROR_DATA,
                "gene %s is %g in sample %s; values must be finite and at most %g in size",
                data->genes->items[gene], entries.values[fault],
                data->samples->items[grn_entry_sample(entries, fault)], GRN_MAX_VALUE);
    }
    return GRN_OK;
}

/* How a caller is told that its arrays are no longer needed. With no function, they are copied. */
typedef struct {
    grn_release_fn release;
    void *user;
} lender;

static void give_back(void *loan)
{
    const lender *owner = loan;
    if (owner->release)
        owner->release(owner->user);
}

/* `borrowed` is NULL if the dataset has values of its own. The caller's function is armed only once
 * nothing more can fail. */
static grn_status finish(grn_dataset *data, const grn_layout *borrowed, lender owner,
                         grn_dataset **dataset)
{
    grn_pool *own = &data->object.pool;
    lender *loan = NULL;
    if (borrowed) {
        grn_layout *layout;
        GRN_NEW(own, layout, 1);
        *layout = *borrowed;
        data->borrowed = layout;
        GRN_NEW(own, loan, 1);
        GRN_TRY(grn_pool_defer(own, give_back, loan));
    }
    GRN_TRY(check_values(data));
    if (loan)
        *loan = owner;
    else
        give_back(&owner);
    *dataset = grn_retain(data);
    return GRN_OK;
}

static bool is_integer_type(grn_number_type type)
{
    return type == GRN_INT32 || type == GRN_INT64;
}

static bool is_array(grn_array array)
{
    return array.items && grn_in_range(array.type, GRN_INT64 + 1) &&
           (uintptr_t)array.items % (unsigned)grn_array_item_size(array) == 0;
}

static grn_status from_strided(grn_context *context, shape size, grn_array values,
                               int64_t gene_stride, int64_t sample_stride, lender owner,
                               grn_dataset **dataset)
{
    GRN_SCRATCH(pool, context);
    const bool borrows = owner.release && (sample_stride == 1 || size.samples == 1);
    grn_dataset *data;
    GRN_TRY(new_from_shape(&pool, size, !borrows, &data));
    for (int64_t g = 0; !borrows && g < size.genes; g++) {
        double *restrict own = data->values + g * size.samples;
        for (int64_t s = 0; s < size.samples; s++)
            own[s] = grn_array_value(values, g * gene_stride + s * sample_stride);
    }
    const grn_layout layout = {.values = values, .gene_stride = gene_stride};
    return finish(data, borrows ? &layout : NULL, owner, dataset);
}

grn_status grn_dataset_from_dense(grn_context *context, int64_t genes, int64_t samples,
                                  const char *const *gene_names, const char *const *sample_names,
                                  const double *values, int64_t gene_stride, int64_t sample_stride,
                                  grn_dataset **dataset)
{
    GRN_REQUIRE_IN(context, values && dataset);
    return from_strided(context, (shape){genes, samples, gene_names, sample_names},
                        (grn_array){values, GRN_FLOAT64}, gene_stride, sample_stride, (lender){0},
                        dataset);
}

grn_status grn_dataset_wrap_dense(grn_context *context, int64_t genes, int64_t samples,
                                  const char *const *gene_names, const char *const *sample_names,
                                  const void *values, grn_number_type value_type,
                                  int64_t gene_stride, int64_t sample_stride,
                                  grn_release_fn release, void *user, grn_dataset **dataset)
{
    const grn_array typed_and_aligned = {values, value_type};
    GRN_REQUIRE_IN(context, is_array(typed_and_aligned) && dataset);
    return from_strided(context, (shape){genes, samples, gene_names, sample_names},
                        typed_and_aligned, gene_stride, sample_stride, (lender){release, user},
                        dataset);
}

/* A line is a gene if the matrix is compressed by gene, and otherwise a sample. */
typedef struct {
    bool by_gene;
    grn_layout arrays;
} compressed;

static int64_t start_of(const compressed *given, int64_t line)
{
    return grn_array_index(given->arrays.offsets, line);
}

/* Also finds whether the indexes rise within each line. */
static grn_status check_structure(grn_context *ctx, const compressed *given, int64_t lines,
                                  int64_t length, bool *rising)
{
    for (int64_t line = 0; line < lines; line++)
        if (start_of(given, 0) != 0 || start_of(given, line + 1) < start_of(given, line))
            return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT,
                            "offsets must start at 0 and never fall; see offset %lld",
                            (long long)line);
    *rising = true;
    for (int64_t line = 0; line < lines; line++) {
        const int64_t end = start_of(given, line + 1);
        for (int64_t i = start_of(given, line), before = -1; i < end; i++) {
            const int64_t index = grn_array_index(given->arrays.indexes, i);
            if (!grn_in_range(index, length))
                return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT,
                                "index %lld is %lld, which is outside 0 to %lld", (long long)i,
                                (long long)index, (long long)length - 1);
            *rising &= index > before;
            before = index;
        }
    }
    return GRN_OK;
}

static grn_status copy_compressed(grn_dataset *data, const compressed *given, int64_t lines)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const int64_t genes = data->genes->count, entries = start_of(given, lines);
    const grn_array indexes = given->arrays.indexes;
    int64_t *next; /* by gene */
    GRN_NEW(&data->object.pool, data->offsets, genes + 1);
    GRN_NEW(&data->object.pool, data->values, entries);
    GRN_NEW(&data->object.pool, data->indexes, entries);
    GRN_NEW(&pool, next, genes);
    for (int64_t i = 0; !given->by_gene && i < entries; i++)
        data->offsets[grn_array_index(indexes, i) + 1]++;
    for (int64_t gene = 0; gene < genes; gene++) {
        next[gene] = data->offsets[gene];
        data->offsets[gene + 1] += given->by_gene ? start_of(given, gene + 1) : next[gene];
    }
    for (int64_t line = 0; line < lines; line++) {
        const int64_t end = start_of(given, line + 1);
        for (int64_t i = start_of(given, line); i < end; i++) {
            const int64_t index = grn_array_index(indexes, i),
                          place = next[given->by_gene ? line : index]++;
            data->indexes[place] = (int32_t)(given->by_gene ? index : line);
            data->values[place] = grn_array_value(given->arrays.values, i);
        }
    }
    return grn_sparse_tidy(pool.ctx, genes, data->samples->count, data->offsets, data->indexes,
                           data->values);
}

static grn_status from_compressed(grn_context *context, shape size, compressed given, lender owner,
                                  grn_dataset **dataset)
{
    const grn_array offsets = given.arrays.offsets, indexes = given.arrays.indexes,
                    values = given.arrays.values;
    GRN_REQUIRE_IN(context, is_array(offsets) && is_array(indexes) && is_array(values) && dataset);
    GRN_REQUIRE_IN(context, is_integer_type(offsets.type) && is_integer_type(indexes.type));
    GRN_SCRATCH(pool, context);
    const int64_t lines = given.by_gene ? size.genes : size.samples;
    grn_dataset *data;
    bool rising;
    GRN_TRY(new_from_shape(&pool, size, false, &data));
    GRN_TRY(check_structure(context, &given, lines, given.by_gene ? size.samples : size.genes,
                            &rising));
    const bool borrows = owner.release && given.by_gene && rising;
    if (!borrows)
        GRN_TRY(copy_compressed(data, &given, lines));
    return finish(data, borrows ? &given.arrays : NULL, owner, dataset);
}

grn_status grn_dataset_wrap_csr(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const void *offsets, grn_number_type offset_type,
                                const void *indexes, grn_number_type index_type, const void *values,
                                grn_number_type value_type, grn_release_fn release, void *user,
                                grn_dataset **dataset)
{
    const grn_layout arrays = {
        {values, value_type}, {offsets, offset_type}, {indexes, index_type}, 0};
    return from_compressed(context, (shape){genes, samples, gene_names, sample_names},
                           (compressed){true, arrays}, (lender){release, user}, dataset);
}

grn_status grn_dataset_from_csr(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const int64_t *offsets, const int64_t *indexes,
                                const double *values, grn_dataset **dataset)
{
    return grn_dataset_wrap_csr(context, genes, samples, gene_names, sample_names, offsets,
                                GRN_INT64, indexes, GRN_INT64, values, GRN_FLOAT64, NULL, NULL,
                                dataset);
}

grn_status grn_dataset_wrap_csc(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const void *offsets, grn_number_type offset_type,
                                const void *indexes, grn_number_type index_type, const void *values,
                                grn_number_type value_type, grn_release_fn release, void *user,
                                grn_dataset **dataset)
{
    const grn_layout arrays = {
        {values, value_type}, {offsets, offset_type}, {indexes, index_type}, 0};
    return from_compressed(context, (shape){genes, samples, gene_names, sample_names},
                           (compressed){false, arrays}, (lender){release, user}, dataset);
}

grn_status grn_dataset_from_csc(grn_context *context, int64_t genes, int64_t samples,
                                const char *const *gene_names, const char *const *sample_names,
                                const int64_t *offsets, const int64_t *indexes,
                                const double *values, grn_dataset **dataset)
{
    return grn_dataset_wrap_csc(context, genes, samples, gene_names, sample_names, offsets,
                                GRN_INT64, indexes, GRN_INT64, values, GRN_FLOAT64, NULL, NULL,
                                dataset);
}
