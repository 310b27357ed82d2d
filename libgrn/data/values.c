/* Reading a dataset's values, whether they are its own, a caller's or another dataset's. */
#include <math.h>

#include "core/poll.h"
#include "core/summary.h"
#include "data/dataset.h"

/* Where one gene's values lie in the arrays of a base. */
typedef struct {
    grn_array values, indexes; /* `indexes` has no items if the gene is dense */
    int64_t start, end;
    double background;
} stored_gene;

static int64_t gene_in_base(const grn_dataset *data, int64_t gene)
{
    return data->view.genes ? data->view.genes[gene] : gene;
}

static int64_t sample_in_base(const grn_view *view, int64_t sample)
{
    return view->samples ? view->samples[sample] : sample;
}

static grn_layout layout_of(const grn_dataset *base)
{
    if (base->borrowed)
        return *base->borrowed;
    return (grn_layout){{base->values, GRN_FLOAT64},
                        {base->offsets, GRN_INT64},
                        {base->indexes, GRN_INT32},
                        base->samples->count};
}

static stored_gene locate_gene(const grn_dataset *data, int64_t gene)
{
    const grn_dataset *base = data->base;
    const grn_layout layout = layout_of(base);
    static const int32_t none[1];
    if (!grn_gene_is_measured(data, gene)) /* it reads as a sparse gene with no entries */
        return (stored_gene){layout.values, {none, GRN_INT32}, 0, 0, 0};
    const int64_t row = gene_in_base(data, gene), first = row * layout.gene_stride;
    if (!layout.offsets.items)
        return (stored_gene){layout.values, {0}, first, first + base->samples->count, 0};
    return (stored_gene){layout.values, layout.indexes, grn_array_index(layout.offsets, row),
                         grn_array_index(layout.offsets, row + 1),
                         base->backgrounds ? base->backgrounds[row] : 0};
}

/* The sample that an entry of a sparse gene belongs to, or -1 if the view leaves it out. */
static inline int64_t sample_of(const grn_view *view, const stored_gene *stored, int64_t entry)
{
    const int64_t sample = grn_array_index(stored->indexes, entry);
    return view->places ? view->places[sample] : sample;
}

static inline double dense_value(const grn_view *view, const stored_gene *stored, int64_t sample)
{
    return grn_array_value(stored->values, stored->start + sample_in_base(view, sample));
}

static void expand(const grn_view *view, const stored_gene *stored, int64_t samples,
                   double *restrict buffer)
{
    if (!stored->indexes.items) {
        for (int64_t s = 0; s < samples; s++)
            buffer[s] = dense_value(view, stored, s);
        return;
    }
    if (stored->background == 0)
        GRN_ZERO(buffer, samples);
    else
        for (int64_t s = 0; s < samples; s++)
            buffer[s] = stored->background;
    /* A branch on whether a sample is left out would often be mispredicted, so the values of those
     * go to sample 0, which is put right afterwards. */
    double first = stored->background;
    for (int64_t i = stored->start; i < stored->end; i++) {
        const int64_t sample = sample_of(view, stored, i);
        const double value = grn_array_value(stored->values, i);
        buffer[GRN_MAX(sample, 0)] = value;
        if (sample == 0)
            first = value;
    }
    buffer[0] = first;
}

const double *grn_dataset_fetch(const grn_dataset *dataset, int64_t gene, double *buffer)
{
    const grn_dataset *base = dataset->base;
    const grn_view *view = &dataset->view;
    if (!base->borrowed && !base->offsets && !view->samples && !view->covariates &&
        grn_gene_is_measured(dataset, gene))
        return base->values + gene_in_base(dataset, gene) * base->samples->count;
    const stored_gene stored = locate_gene(dataset, gene);
    expand(view, &stored, dataset->samples->count, buffer);
    if (view->covariates)
        grn_covariates_remove(view->covariates, buffer);
    return buffer;
}

bool grn_dataset_has_sparse_base(const grn_dataset *dataset)
{
    return layout_of(dataset->base).offsets.items;
}

bool grn_dataset_is_sparse(const grn_dataset *dataset)
{
    return dataset && grn_dataset_has_sparse_base(dataset) && !dataset->base->backgrounds;
}

bool grn_dataset_has_sparse_entries(const grn_dataset *dataset)
{
    return grn_dataset_is_sparse(dataset) && !dataset->view.covariates;
}

grn_status grn_gene_buffer_init(grn_pool *pool, const grn_dataset *dataset, grn_gene_buffer *buffer)
{
    GRN_NEW(pool, buffer->values, dataset->samples->count + 1);
    GRN_NEW(pool, buffer->indexes, dataset->samples->count + 1);
    return GRN_OK;
}

grn_const_entries grn_dataset_fetch_entries(const grn_dataset *dataset, int64_t gene,
                                            const grn_gene_buffer *buffer)
{
    const stored_gene stored = locate_gene(dataset, gene);
    if (!stored.indexes.items || !grn_dataset_has_sparse_entries(dataset))
        return (grn_const_entries){grn_dataset_fetch(dataset, gene, buffer->values), NULL,
                                   dataset->samples->count};
    const grn_dataset *base = dataset->base;
    if (!base->borrowed && !dataset->view.places)
        return (grn_const_entries){base->values + stored.start, base->indexes + stored.start,
                                   stored.end - stored.start};
    int64_t count = 0;
    for (int64_t i = stored.start; i < stored.end; i++) {
        buffer->indexes[count] = (int32_t)sample_of(&dataset->view, &stored, i);
        buffer->values[count] = grn_array_value(stored.values, i);
        count += buffer->indexes[count] >= 0;
    }
    return (grn_const_entries){buffer->values, buffer->indexes, count};
}

/* The first entry of a sparse gene, from `low` on, whose sample in the base is at least `wanted`.
 */
static int64_t first_entry_from(const stored_gene *stored, int64_t low, int64_t wanted)
{
    for (int64_t high = stored->end;
         low < high && grn_array_index(stored->indexes, low) < wanted;) {
        const int64_t middle = (low + high) / 2;
        if (grn_array_index(stored->indexes, middle) < wanted) {
            low = middle + 1;
        } else {
            low++;
            high = middle;
        }
    }
    return low;
}

grn_const_entries grn_dataset_fetch_span(const grn_dataset *dataset, int64_t gene, int64_t first,
                                         int64_t count, int32_t *passed,
                                         const grn_gene_buffer *buffer)
{
    const grn_view *view = &dataset->view;
    const stored_gene stored = locate_gene(dataset, gene);
    double *restrict values = buffer->values;
    int32_t *restrict indexes = buffer->indexes;
    if (!stored.indexes.items) {
        if (!dataset->base->borrowed && !view->samples)
            return (grn_const_entries){dataset->base->values + stored.start + first, NULL, count};
        for (int64_t s = 0; s < count; s++)
            values[s] = dense_value(view, &stored, first + s);
        return (grn_const_entries){values, NULL, count};
    }
    const int64_t last = sample_in_base(view, first + count - 1);
    const bool sparse = !dataset->base->backgrounds;
    int64_t i = first_entry_from(&stored, stored.start + *passed, sample_in_base(view, first));
    int64_t found = 0;
    for (int64_t s = 0; !sparse && s < count; s++)
        values[s] = stored.background;
    for (; i < stored.end && grn_array_index(stored.indexes, i) <= last; i++) {
        const int64_t sample = sample_of(view, &stored, i) - first;
        indexes[found] = (int32_t)sample;
        /* The buffer has one place to spare, for a sample that the view leaves out. */
        values[sparse ? found : sample < 0 ? count : sample] = grn_array_value(stored.values, i);
        found += sample >= 0;
    }
    *passed = (int32_t)(i - stored.start);
    return (grn_const_entries){values, sparse ? indexes : NULL, sparse ? found : count};
}

int64_t grn_dataset_count_nonzero(const grn_dataset *dataset, int64_t gene)
{
    const grn_view *view = &dataset->view;
    if (!grn_gene_is_measured(dataset, gene))
        return 0;
    if (view->covariates)
        return view->nonzero[gene];
    const stored_gene stored = locate_gene(dataset, gene);
    const int64_t samples = dataset->samples->count;
    if (!dataset->base->borrowed && !view->samples && stored.background == 0)
        return grn_count_nonzero(dataset->base->values + stored.start, stored.end - stored.start);
    int64_t found = 0, listed = 0;
    if (!stored.indexes.items) {
        for (int64_t s = 0; s < samples; s++)
            found += dense_value(view, &stored, s) != 0;
        return found;
    }
    for (int64_t i = stored.start; i < stored.end; i++) {
        const bool kept = sample_of(view, &stored, i) >= 0;
        listed += kept;
        found += kept & (grn_array_value(stored.values, i) != 0);
    }
    return found + (stored.background != 0 ? samples - listed : 0);
}

static bool entries_vary(grn_const_entries entries, int64_t samples)
{
    if (entries.count == samples)
        return grn_values_vary(entries.values, entries.count);
    const grn_range range =
        entries.count ? grn_range_of(entries.values, entries.count) : (grn_range){0};
    return grn_range_varies((grn_range){fmin(range.low, 0), fmax(range.high, 0)});
}

grn_status grn_dataset_varying(grn_pool *pool, const grn_dataset *dataset, bool **varies)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(&scratch, dataset, &buffer));
    GRN_NEW(pool, *varies, dataset->genes->count);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        (*varies)[gene] = entries_vary(grn_dataset_fetch_entries(dataset, gene, &buffer),
                                       dataset->samples->count);
    }
    return GRN_OK;
}

grn_status grn_dataset_find_constant_genes(const grn_dataset *dataset, bool *constant)
{
    GRN_REQUIRE(dataset, constant);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    bool *varies;
    GRN_TRY(grn_dataset_varying(&pool, dataset, &varies));
    for (int64_t gene = 0; gene < dataset->genes->count; gene++)
        constant[gene] = !varies[gene] && grn_gene_is_measured(dataset, gene);
    return GRN_OK;
}

grn_status grn_dataset_copy_gene(const grn_dataset *dataset, int64_t gene, double *values)
{
    GRN_REQUIRE(dataset, values && grn_in_range(gene, dataset->genes->count));
    memmove(values, grn_dataset_fetch(dataset, gene, values),
            (size_t)dataset->samples->count * sizeof *values);
    return GRN_OK;
}

/* Before any covariates are removed. It takes logarithmic time. */
static double stored_value(const grn_dataset *data, int64_t gene, int64_t sample)
{
    const stored_gene stored = locate_gene(data, gene);
    if (!stored.indexes.items)
        return dense_value(&data->view, &stored, sample);
    const int64_t wanted = sample_in_base(&data->view, sample),
                  entry = first_entry_from(&stored, stored.start, wanted);
    if (entry < stored.end && grn_array_index(stored.indexes, entry) == wanted)
        return grn_array_value(stored.values, entry);
    return stored.background;
}

grn_status grn_dataset_copy_sample(const grn_dataset *dataset, int64_t sample, double *values)
{
    GRN_REQUIRE(dataset, values && grn_in_range(sample, dataset->samples->count));
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    double *buffer = NULL;
    if (dataset->view.covariates)
        GRN_NEW(&pool, buffer, dataset->samples->count);
    for (int64_t gene = 0; gene < dataset->genes->count; gene++)
        values[gene] = buffer ? grn_dataset_fetch(dataset, gene, buffer)[sample]
                              : stored_value(dataset, gene, sample);
    return GRN_OK;
}

static double annotation_bytes(const grn_dataset *data)
{
    return grn_annotations_bytes(&data->annotations[GRN_AXIS_SAMPLES]) +
           grn_annotations_bytes(&data->annotations[GRN_AXIS_GENES]) +
           (data->embedding ? 2 * sizeof(double) * (double)data->samples->count : 0);
}

double grn_dataset_bytes(const grn_dataset *dataset)
{
    /* What a base keeps beside the values: names, their index, and what was done to each sample. */
    static const double EACH_GENE = 100, EACH_SAMPLE = 80 + sizeof(grn_sample);
    const grn_dataset *base = dataset->base;
    const grn_layout layout = layout_of(base);
    const double genes = (double)base->measured->count, samples = (double)base->samples->count;
    double bytes = annotation_bytes(base);
    if (layout.offsets.items)
        bytes += (double)grn_array_index(layout.offsets, base->measured->count) *
                 (grn_array_item_size(layout.values) + grn_array_item_size(layout.indexes));
    else
        bytes += genes * samples * grn_array_item_size(layout.values);
    if (dataset->sample_info != base->sample_info) /* it is a view, and not a shallow copy */
        bytes += annotation_bytes(dataset) + EACH_GENE * genes + EACH_SAMPLE * samples;
    return bytes + (dataset->view.covariates ? grn_covariates_bytes(dataset->view.covariates) : 0);
}
