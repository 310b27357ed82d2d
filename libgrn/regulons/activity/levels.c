#include "regulons/activity/levels.h"

#include "data/views.h"
#include "exec/executor.h"
#include "regulons/activity/constants.h"

static grn_status prepare_fitting(const void *job, grn_worker *worker)
{
    const grn_levels *levels = job;
    double *values;
    GRN_NEW(&worker->pool, values, levels->stored.samples->count);
    worker->scratch = values;
    return GRN_OK;
}

static grn_status fit_gene(const void *job, int64_t gene, grn_worker *worker)
{
    const grn_levels *levels = job;
    double *values = worker->scratch;
    const double *stored = grn_dataset_fetch(&levels->stored, gene, values);
    for (int64_t s = 0; s < levels->stored.samples->count; s++)
        values[s] = levels->logged && stored[s] != 0
                        ? grn_measured_level(&levels->measurement, s, stored[s])
                        : stored[s];
    grn_covariates_find_terms(levels->covariates, values, worker->bytes);
    return GRN_OK;
}

static grn_status fit_covariates(grn_pool *pool, grn_levels *levels)
{
    const int64_t genes = levels->stored.measured->count,
                  terms = grn_covariates_term_count(levels->covariates);
    GRN_TRY(grn_check_budget(pool->ctx, "covariates' coefficients", genes, terms, sizeof(double)));
    GRN_NEW(pool, levels->terms, genes * terms);
    return grn_execute(pool->ctx, &(grn_stage){.name = "covariates",
                                               .units = genes,
                                               .local = true,
                                               .job = levels,
                                               .prepare = prepare_fitting,
                                               .compute = fit_gene,
                                               .output = levels->terms,
                                               .unit_size = terms * (int64_t)sizeof(double)});
}

static const double *terms_of(const grn_levels *levels, int64_t gene)
{
    return levels->terms + gene * grn_covariates_term_count(levels->covariates);
}

static bool is_silent(const grn_levels *levels, int64_t gene, const grn_gene_buffer *buffer)
{
    if (levels->covariates)
        return grn_terms_leave_zeros(terms_of(levels, gene));
    const grn_const_entries entries = grn_dataset_fetch_entries(&levels->stored, gene, buffer);
    for (int64_t i = 0; i < entries.count; i++)
        if (entries.values[i] != 0)
            return false;
    return true;
}

static grn_status choose_genes(grn_pool *pool, grn_level_needs needs, bool sparse,
                               grn_levels *levels)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset *data = &levels->stored;
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(&scratch, data, &buffer));
    GRN_NEW(pool, levels->genes, data->measured->count);
    GRN_NEW(pool, levels->place_of, data->measured->count);
    if (needs.ranks)
        GRN_NEW(pool, levels->room, data->samples->count);
    for (int64_t gene = 0; gene < data->measured->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        levels->place_of[gene] = -1;
        if (!needs.silent_genes && is_silent(levels, gene, &buffer))
            continue;
        levels->place_of[gene] = levels->gene_count;
        levels->genes[levels->gene_count++] = gene;
        if (!needs.ranks || !sparse)
            continue;
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, &buffer);
        for (int64_t i = 0; i < entries.count; i++)
            levels->room[entries.indexes[i]]++;
    }
    for (int64_t s = 0, entries = 0; needs.ranks && s < data->samples->count; s++) {
        levels->room[s] = sparse ? levels->room[s] : (int32_t)levels->gene_count;
        entries = (s % levels->block_size ? entries : 0) + levels->room[s];
        levels->block_entries = GRN_MAX(levels->block_entries, entries);
    }
    return GRN_OK;
}

/* Those of `part` are some of those of `all`, in the same order. */
static grn_status find_rows(grn_pool *pool, const grn_names *part, const grn_names *all,
                            int64_t **rows)
{
    GRN_NEW(pool, *rows, part->count);
    for (int64_t s = 0; s < part->count; s++)
        (*rows)[s] = part == all ? s : grn_names_find(all, part->items[s]);
    return GRN_OK;
}

grn_status grn_levels_init(grn_pool *pool, const grn_dataset *data, grn_level_needs needs,
                           grn_levels *levels)
{
    const bool prepared = grn_facts_find(&data->facts, "preparations");
    *levels = (grn_levels){0};
    GRN_TRY(grn_measure_depths(pool, data, needs.normalise && !prepared, &levels->measurement));
    /* Values that are not counts are scored as they are, however few a sample has. */
    const bool counts = levels->measurement.sizes;
    const grn_dataset *scored = counts ? levels->measurement.data : data;
    const bool sparse = grn_dataset_has_sparse_entries(scored);
    if (counts)
        grn_log_measurement(&levels->measurement);
    levels->stored = grn_dataset_unadjusted(scored);
    levels->covariates = scored->view.covariates;
    levels->logged = counts && (levels->covariates || !needs.ranks);
    levels->block_size = GRN_MIN(sparse ? SPARSE_BLOCK : DENSE_BLOCK, scored->samples->count);
    levels->block_count = grn_blocks(scored->samples->count, levels->block_size);
    GRN_TRY(find_rows(pool, scored->samples, data->samples, &levels->rows));
    if (levels->covariates)
        GRN_TRY(fit_covariates(pool, levels));
    return choose_genes(pool, needs, sparse, levels);
}

grn_status grn_block_reader_init(grn_pool *pool, const grn_levels *levels, grn_block_reader *reader)
{
    const int64_t size = levels->block_size;
    *reader = (grn_block_reader){.pool = pool, .levels = levels};
    GRN_NEW(pool, reader->passed, levels->gene_count);
    GRN_NEW(pool, reader->buffer.values, size + 1);
    GRN_NEW(pool, reader->buffer.indexes, size + 1);
    GRN_NEW(pool, reader->made, size);
    GRN_NEW(pool, reader->small_counts, size * SMALL_COUNTS);
    if (!levels->room)
        return GRN_OK;
    const int64_t entries = levels->block_entries + WRITE_AHEAD;
    GRN_NEW(pool, reader->starts, size);
    GRN_NEW(pool, reader->ends, size);
    /* One allocation is likelier to get huge pages, which spares the transposition many misses. */
    GRN_NEW(pool, reader->values, entries + grn_blocks(entries, 2));
    reader->genes = (int32_t *)(void *)(reader->values + entries);
    return GRN_OK;
}

void grn_block_select(grn_block_reader *reader, int64_t block)
{
    const grn_levels *levels = reader->levels;
    const int64_t first = block * levels->block_size;
    if (first < reader->first + reader->count)
        GRN_ZERO(reader->passed, levels->gene_count);
    reader->first = first;
    reader->count = GRN_MIN(levels->block_size, levels->stored.samples->count - first);
    for (int64_t s = 0; levels->logged && s < reader->count; s++)
        for (int count = 1; count < SMALL_COUNTS; count++)
            reader->small_counts[s * SMALL_COUNTS + count] =
                grn_measured_level(&levels->measurement, first + s, count);
}

static inline double level_of_count(const grn_block_reader *reader, int64_t sample, double count)
{
    return count < SMALL_COUNTS && count == (int)count
               ? reader->small_counts[sample * SMALL_COUNTS + (int)count]
               : grn_measured_level(&reader->levels->measurement, reader->first + sample, count);
}

grn_const_entries grn_block_gene(grn_block_reader *reader, int64_t gene)
{
    const grn_levels *levels = reader->levels;
    const int64_t ahead = GRN_MIN(gene + GENES_AHEAD, levels->gene_count - 1);
    grn_dataset_prefetch_span(&levels->stored, levels->genes[ahead], reader->first,
                              reader->passed[ahead]);
    const grn_const_entries entries =
        grn_dataset_fetch_span(&levels->stored, levels->genes[gene], reader->first, reader->count,
                               &reader->passed[gene], &reader->buffer);
    double *made = reader->made;
    if (!levels->covariates) {
        for (int64_t i = 0; levels->logged && i < entries.count; i++)
            made[i] = level_of_count(reader, grn_entry_sample(entries, i), entries.values[i]);
        return (grn_const_entries){levels->logged ? made : entries.values, entries.indexes,
                                   entries.count};
    }
    GRN_ZERO(made, reader->count);
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t s = grn_entry_sample(entries, i);
        made[s] = levels->logged ? level_of_count(reader, s, entries.values[i]) : entries.values[i];
    }
    grn_covariates_remove_terms(levels->covariates, terms_of(levels, levels->genes[gene]),
                                reader->first, reader->count, made);
    return (grn_const_entries){made, NULL, reader->count};
}

grn_status grn_block_transpose(grn_block_reader *reader, const int64_t *order)
{
    const grn_levels *levels = reader->levels;
    int64_t room = 0, *restrict ends = reader->ends;
    for (int64_t s = 0; s < reader->count; s++) {
        reader->starts[s] = ends[s] = room;
        room += levels->room[reader->first + s];
    }
    int32_t *restrict genes = reader->genes;
    double *restrict values = reader->values;
    for (int64_t next = 0; next < levels->gene_count; next++) {
        const int64_t gene = order ? order[next] : next;
        GRN_TRY(grn_poll_at(reader->pool->ctx, next));
        const grn_const_entries entries = grn_block_gene(reader, gene);
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t s = grn_entry_sample(entries, i), end = ends[s];
            __builtin_prefetch(values + end + WRITE_AHEAD, 1);
            genes[end] = (int32_t)gene;
            values[end] = entries.values[i];
            ends[s] = end + (entries.values[i] != 0);
        }
    }
    return GRN_OK;
}
