#include "methods/association/pruning.h"

#include "exec/executor.h"

enum {
    UNIT_COLUMNS = 32
};

typedef struct {
    grn_pruning_task matrix;
    int64_t regulators, columns;
    grn_pool *pool;
    grn_link *links;
    int64_t count, capacity;
} pruning_job;

static grn_status compute_links(const void *argument, int64_t unit, grn_worker *worker)
{
    const pruning_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    grn_link *links = NULL;
    int32_t *kept;
    int64_t count = 0, capacity = 0;
    GRN_NEW(&pool, kept, job->matrix.stride);
    for (int64_t column = unit * UNIT_COLUMNS;
         column < GRN_MIN((unit + 1) * UNIT_COLUMNS, job->columns); column++) {
        GRN_TRY(grn_poll(pool.ctx));
        const int64_t found = pool.ctx->settings.kernels->prune(
            &job->matrix, job->matrix.among + column * job->matrix.stride,
            GRN_MIN(column, job->regulators), kept);
        GRN_GROW(&pool, links, capacity, count + found + 1);
        for (int64_t i = 0; i < found; i++)
            links[count++] = (grn_link){(int32_t)column, kept[i]};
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
        fits = grn_in_range(links[i].column, job->columns) &&
               grn_in_range(links[i].regulator, job->regulators);
    return fits;
}

static grn_status keep_links(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    pruning_job *job = argument;
    const int64_t count = size / (int64_t)sizeof(grn_link);
    GRN_GROW(job->pool, job->links, job->capacity, job->count + count + 1);
    GRN_COPY(job->links + job->count, bytes, count);
    job->count += count;
    return GRN_OK;
}

grn_status grn_prune(grn_pool *pool, grn_pruning_task matrix, int64_t regulators, int64_t columns,
                     grn_link **links, int64_t *count)
{
    pruning_job job = {
        .matrix = matrix, .regulators = regulators, .columns = columns, .pool = pool};
    const grn_stage stage = {.name = "pruning",
                             .units = regulators ? grn_blocks(columns, UNIT_COLUMNS) : 0,
                             .job = &job,
                             .compute = compute_links,
                             .absorb = keep_links,
                             .fits = links_fit};
    GRN_TRY(grn_execute(pool->ctx, &stage));
    *links = job.links;
    *count = job.count;
    return GRN_OK;
}
