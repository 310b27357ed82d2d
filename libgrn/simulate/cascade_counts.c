/* The counts of simulated cells. A unit is a block of cells, which it takes through the cascade
 * together. Its counts wait in four bytes each until the size of every gene is known. */
#include "exec/executor.h"
#include "simulate/cascade.h"
#include "simulate/poisson.h"

enum {
    BLOCK = 256, /* a packed count is the count x BLOCK + the cell's place in the block */
    MAX_SWEEPS = 200
};
/* Standard deviations of log levels: between genes, between batches, and of a state's loadings. */
static const double GENE_DEVIATION = 0.8, BATCH_DEVIATION = 0.2, STATE_DEVIATION = 0.1;
static const float KNOCKED_OUT_RNA = 0.5F; /* what nonsense-mediated decay leaves */
static const float SETTLED = 1e-4F;
static const float MAX_MEAN = 1e7F; /* so that a count can be packed */

typedef float lanes[BLOCK];

typedef struct {
    const grn_network *truth;
    const grn_cascade_roles *roles;
    const grn_simulated_cell *cells;
    int64_t cell_count, measured, batches, states;
    grn_perturbation kind;
    float log_strength, noise, depth;
    float *baselines; /* [gene][batch], of the log mean */
    float *loadings;  /* [gene][state] */

    grn_pool *pool;
    uint32_t **blocks; /* by unit: how many counts each measured gene has, and then the counts */
} count_job;

typedef struct {
    grn_random random;
    const grn_simulated_cell *cells;
    int64_t count;
    lanes *states, depths;
    lanes *inputs, *activities; /* by rank. An input is all of a level but its regulation. */
    bool (*removed)[BLOCK];     /* by rank: knocked out */
    uint32_t *packed;
    int64_t capacity;
} cell_block;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const count_job *job = argument;
    cell_block *block;
    GRN_NEW(&worker->pool, block, 1);
    GRN_NEW(&worker->pool, block->states, job->states);
    GRN_NEW(&worker->pool, block->inputs, job->roles->regulator_count);
    GRN_NEW(&worker->pool, block->activities, job->roles->regulator_count);
    GRN_NEW(&worker->pool, block->removed, job->roles->regulator_count);
    worker->scratch = block;
    return GRN_OK;
}

/* The sum of four uniform draws, with variance 1: close to normal, at a tenth of the cost. */
static float nearly_normal(grn_random *random)
{
    const uint64_t bits = grn_random_bits(random);
    const int sum =
        (uint16_t)bits + (uint16_t)(bits >> 16) + (uint16_t)(bits >> 32) + (uint16_t)(bits >> 48);
    return (float)(sum - 2 * UINT16_MAX) * (sqrtf(3) / (UINT16_MAX + 1));
}

static void add_scaled(float *restrict levels, float weight, const float *restrict other)
{
    for (int cell = 0; cell < BLOCK; cell++)
        levels[cell] += weight * other[cell];
}

static void draw_input(const count_job *job, cell_block *block, int64_t gene, float *levels)
{
    for (int cell = 0; cell < BLOCK; cell++)
        levels[cell] = job->noise * nearly_normal(&block->random);
    for (int64_t state = 0; state < job->states; state++)
        add_scaled(levels, job->loadings[gene * job->states + state], block->states[state]);
}

static void add_regulation(const count_job *job, const cell_block *block, int64_t gene,
                           float *levels)
{
    const grn_network *truth = job->truth;
    for (int64_t edge = truth->starts[gene]; edge < truth->starts[gene + 1]; edge++)
        add_scaled(levels, (float)truth->columns[0][edge],
                   block->activities[job->roles->ranks[truth->sources[edge]]]);
}

static void perturb(const count_job *job, cell_block *block, int64_t rank, int64_t cell)
{
    block->removed[rank][cell] = job->kind == GRN_PERTURBATION_KNOCKOUT;
    block->inputs[rank][cell] += job->kind == GRN_PERTURBATION_KNOCKOUT    ? logf(KNOCKED_OUT_RNA)
                                 : job->kind == GRN_PERTURBATION_KNOCKDOWN ? -job->log_strength
                                                                           : job->log_strength;
}

static void start_cells(const count_job *job, cell_block *block)
{
    for (int cell = 0; cell < BLOCK; cell++) {
        block->depths[cell] =
            (float)grn_random_normal(&block->random, -job->depth * job->depth / 2, job->depth);
        for (int64_t state = 0; state < job->states; state++)
            block->states[state][cell] = (float)grn_random_normal(&block->random, 0, 1);
    }
    GRN_ZERO(block->activities, job->roles->regulator_count);
    GRN_ZERO(block->removed, job->roles->regulator_count);
    for (int64_t rank = 0; rank < job->roles->regulator_count; rank++)
        draw_input(job, block, job->roles->cascade[rank], block->inputs[rank]);
    for (int64_t cell = 0; cell < block->count; cell++) {
        const float *shifts = block->cells[cell].shifts;
        for (int64_t rank = 0; shifts && rank < job->roles->regulator_count; rank++)
            block->inputs[rank][cell] += shifts[rank];
        for (int64_t i = 0; i < block->cells[cell].hit_count; i++)
            perturb(job, block, job->roles->ranks[block->cells[cell].hits[i]], cell);
    }
}

/* One Gauss-Seidel pass down the cascade, which is exact without feedback. False once settled. */
static bool sweep(const count_job *job, cell_block *block)
{
    const float residual = -job->log_strength;
    int moved = 0;
    for (int64_t rank = 0; rank < job->roles->regulator_count; rank++) {
        lanes levels;
        float *restrict activities = block->activities[rank];
        const bool *removed = block->removed[rank];
        GRN_COPY(levels, block->inputs[rank], BLOCK);
        add_regulation(job, block, job->roles->cascade[rank], levels);
        for (int cell = 0; cell < BLOCK; cell++) {
            const float activity = removed[cell] ? residual : levels[cell];
            moved |= fabsf(activity - activities[cell]) > SETTLED;
            activities[cell] = activity;
        }
    }
    return moved;
}

/* Packs the counts that are not 0, and returns how many there are. */
static uint32_t count_gene(const count_job *job, cell_block *block, int64_t gene, uint32_t *packed)
{
    const int64_t rank = job->roles->ranks[gene];
    const float *baselines = job->baselines + gene * job->batches;
    lanes levels;
    if (rank >= 0)
        GRN_COPY(levels, block->inputs[rank], BLOCK);
    else
        draw_input(job, block, gene, levels);
    add_regulation(job, block, gene, levels);
    uint32_t size = 0;
    for (int64_t cell = 0; cell < block->count; cell++) {
        const float mean =
            expf(levels[cell] + baselines[block->cells[cell].batch] + block->depths[cell]);
        const int64_t count = grn_random_poisson(&block->random, GRN_MIN(mean, MAX_MEAN));
        packed[size] = (uint32_t)(count * BLOCK + cell);
        size += count > 0;
    }
    return size;
}

static grn_status compute_block(const void *argument, int64_t unit, grn_worker *worker)
{
    const count_job *job = argument;
    grn_context *ctx = worker->pool.ctx;
    cell_block *block = worker->scratch;
    block->random = grn_random_stream(ctx->settings.seed, GRN_STREAM_EXPERIMENT, unit);
    block->cells = job->cells + unit * BLOCK;
    block->count = GRN_MIN(BLOCK, job->cell_count - unit * BLOCK);
    start_cells(job, block);
    for (int sweeps = 0; sweeps < MAX_SWEEPS && sweep(job, block); sweeps++)
        GRN_TRY(grn_poll(ctx));
    int64_t size = job->measured;
    for (int64_t gene = 0; gene < job->measured; gene++) {
        GRN_TRY(grn_poll_at(ctx, gene));
        GRN_GROW(&worker->pool, block->packed, block->capacity, size + BLOCK);
        block->packed[gene] = count_gene(job, block, gene, block->packed + size);
        size += block->packed[gene];
    }
    GRN_TRY(grn_worker_resize(worker, size * (int64_t)sizeof(uint32_t)));
    memcpy(worker->bytes, block->packed, (size_t)worker->size);
    return GRN_OK;
}

static grn_status keep_block(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const count_job *job = argument;
    GRN_NEW(job->pool, job->blocks[unit], size / (int64_t)sizeof(uint32_t));
    memcpy(job->blocks[unit], bytes, (size_t)size);
    return GRN_OK;
}

static grn_status unpack(const count_job *job, int64_t units, grn_dataset *data)
{
    grn_pool *own = &data->object.pool;
    const int64_t genes = data->genes->count;
    const uint32_t **next;
    int64_t total = 0;
    GRN_NEW(job->pool, next, units);
    for (int64_t unit = 0; unit < units; unit++) {
        next[unit] = job->blocks[unit] + job->measured;
        for (int64_t gene = 0; gene < job->measured; gene++)
            total += job->blocks[unit][gene];
    }
    GRN_NEW(own, data->offsets, genes + 1);
    GRN_NEW(own, data->indexes, total);
    GRN_NEW(own, data->values, total);
    for (int64_t gene = 0, entry = 0; gene < genes; gene++) {
        GRN_TRY(grn_poll(own->ctx));
        for (int64_t unit = 0; unit < units && gene < job->measured; unit++) {
            for (uint32_t i = 0; i < job->blocks[unit][gene]; i++, entry++) {
                const uint32_t packed = *next[unit]++, count = packed / BLOCK;
                data->indexes[entry] = (int32_t)(unit * BLOCK + packed % BLOCK);
                data->values[entry] = count;
            }
        }
        data->offsets[gene + 1] = entry;
    }
    return GRN_OK;
}

/* Draws what each gene has of its own, and fails early if the counts would not fit. */
static grn_status draw_genes(count_job *job, double mean_count)
{
    grn_context *ctx = job->pool->ctx;
    const int64_t genes = job->truth->targets->count;
    grn_random random = grn_random_stream(ctx->settings.seed, GRN_STREAM_KINETICS, 0);
    double *means, total = 0, detected = 0;
    GRN_NEW(job->pool, means, genes);
    GRN_NEW(job->pool, job->baselines, genes * job->batches);
    GRN_NEW(job->pool, job->loadings, genes * job->states);
    for (int64_t gene = 0; gene < job->measured; gene++) {
        means[gene] = exp(grn_random_normal(&random, 0, GENE_DEVIATION));
        total += means[gene];
    }
    for (int64_t gene = 0; gene < job->measured; gene++) {
        GRN_TRY(grn_poll_at(ctx, gene));
        const double mean = means[gene] * mean_count * (double)job->measured / total;
        detected -= expm1(-mean);
        for (int64_t batch = 0; batch < job->batches; batch++)
            job->baselines[gene * job->batches + batch] = (float)grn_random_normal(
                &random, log(mean), job->batches > 1 ? BATCH_DEVIATION : 0);
    }
    for (int64_t i = 0; i < genes * job->states; i++)
        job->loadings[i] = (float)grn_random_normal(&random, 0, STATE_DEVIATION);
    return grn_check_budget(ctx, "counts above 0", (int64_t)ceil(detected), job->cell_count,
                            sizeof(uint32_t) + sizeof(int32_t) + sizeof(double));
}

grn_status grn_cascade_draw_counts(const grn_cascade *model, const grn_network *truth,
                                   const grn_cascade_roles *roles, const grn_simulated_cell *cells,
                                   grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    count_job job = {.truth = truth,
                     .roles = roles,
                     .cells = cells,
                     .cell_count = data->samples->count,
                     .measured = data->genes->count - data->unmeasured,
                     .batches = model->batches,
                     .states = model->states,
                     .kind = model->kind,
                     .log_strength = (float)log(model->strength),
                     .noise = (float)model->noise,
                     .depth = (float)model->depth,
                     .pool = &pool};
    const grn_stage stage = {.name = "cells",
                             .units = grn_blocks(job.cell_count, BLOCK),
                             .job = &job,
                             .prepare = prepare,
                             .compute = compute_block,
                             .absorb = keep_block};
    GRN_TRY(draw_genes(&job, model->counts));
    GRN_NEW(&pool, job.blocks, stage.units);
    GRN_TRY(grn_execute(pool.ctx, &stage));
    GRN_TRY(unpack(&job, stage.units, data));
    const char **names;
    GRN_NEW(&pool, names, roles->regulator_count);
    for (int64_t i = 0; i < roles->regulator_count; i++)
        names[i] = data->genes->items[roles->regulators[i]];
    return grn_dataset_set_regulators(data, names, roles->regulator_count);
}
