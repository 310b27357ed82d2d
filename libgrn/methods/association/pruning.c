#include "methods/association/pruning.h"

#include "exec/executor.h"

enum {
    UNIT_COLUMNS = 32
};

typedef struct {
    const grn_associations *matrix;
    float margin;
    grn_link_fn take;
    void *user;
} pruning_job;

typedef struct {
    grn_context *ctx;
    const grn_associations *matrix;
    float *buffers; /* [slot][stride], and then one for the column that is being pruned */
    int32_t *kept;
    grn_status status;
} pruning_scratch;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const pruning_job *job = argument;
    pruning_scratch *scratch;
    GRN_NEW(&worker->pool, scratch, 1);
    *scratch = (pruning_scratch){.ctx = worker->pool.ctx, .matrix = job->matrix};
    worker->scratch = scratch;
    GRN_NEW(&worker->pool, scratch->buffers, (GRN_PRUNING_SLOTS + 1) * job->matrix->stride);
    GRN_NEW(&worker->pool, scratch->kept, job->matrix->stride);
    return GRN_OK;
}

static const float *load_column(void *user, int64_t column, int slot)
{
    pruning_scratch *scratch = user;
    float *buffer = scratch->buffers + slot * scratch->matrix->stride;
    const float *values = buffer;
    if (scratch->status == GRN_OK)
        scratch->status =
            grn_associations_column(scratch->ctx, scratch->matrix, column, buffer, &values);
    return values;
}

static grn_status compute_links(const void *argument, int64_t unit, grn_worker *worker)
{
    const pruning_job *job = argument;
    const grn_associations *matrix = job->matrix;
    pruning_scratch *scratch = worker->scratch;
    const grn_pruning_task task = {(const void *)matrix->values->memory, matrix->stride,
                                   job->margin, load_column, scratch};
    GRN_SCRATCH(pool, worker->pool.ctx);
    grn_link *links = NULL;
    int64_t count = 0, capacity = 0;
    for (int64_t column = unit * UNIT_COLUMNS;
         column < GRN_MIN((unit + 1) * UNIT_COLUMNS, matrix->gene_count); column++) {
        GRN_TRY(grn_poll(pool.ctx));
        const int64_t found = pool.ctx->settings.kernels->prune(
            &task, load_column(scratch, column, GRN_PRUNING_SLOTS),
            GRN_MIN(column, matrix->regulators.count), scratch->kept);
        GRN_TRY(scratch->status);
        GRN_GROW(&pool, links, capacity, count + found + 1);
        for (int64_t i = 0; i < found; i++)
            links[count++] = (grn_link){(int32_t)column, scratch->kept[i]};
    }
    GRN_TRY(grn_worker_resize(worker, count * (int64_t)sizeof *links));
    if (links)
        memcpy(worker->bytes, links, (size_t)worker->size);
    return GRN_OK;
}

static bool links_fit(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    const pruning_job *job = argument;
    const grn_link *links = bytes;
    bool fits = size % (int64_t)sizeof *links == 0;
    for (int64_t i = 0; fits && i < size / (int64_t)sizeof *links; i++)
        fits = grn_in_range(links[i].column, job->matrix->gene_count) &&
               grn_in_range(links[i].regulator, job->matrix->regulators.count);
    return fits;
}

static grn_status keep_links(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    const pruning_job *job = argument;
    const grn_link *links = bytes;
    for (int64_t i = 0; i < size / (int64_t)sizeof *links; i++)
        GRN_TRY(job->take(job->user, links[i]));
    return GRN_OK;
}

grn_status grn_prune(grn_context *ctx, const grn_associations *matrix, float margin,
                     grn_link_fn take, void *user)
{
    pruning_job job = {matrix, margin, take, user};
    const grn_stage stage = {
        .name = "pruning",
        .units = matrix->regulators.count ? grn_blocks(matrix->gene_count, UNIT_COLUMNS) : 0,
        .job = &job,
        .prepare = prepare,
        .compute = compute_links,
        .absorb = keep_links,
        .fits = links_fit};
    return grn_execute(ctx, &stage);
}
