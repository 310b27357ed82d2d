#include "regulons/stable/halves.h"

#include "core/order.h"
#include "exec/executor.h"

enum {
    BLOCKS = GRN_SAMPLE_BLOCKS
};

typedef float block_sums[BLOCKS];

/* A regulator is expanded to its residuals. A target stays sparse and is only centred, which leaves
 * the sum of their products as it is. */
typedef struct {
    grn_gene_matrix matrix;
    const grn_gene_pair *pairs;
    uint8_t *block_of; /* by sample */
    double block_sizes[BLOCKS];
    int64_t *starts, *by_row; /* the pairs of each row as a regulator */
    int64_t *regulators;      /* the rows that have any */
    double *means;            /* by row */
    block_sums *squares[2];   /* by row, as a regulator and as a target */
    grn_pair_sums *sums;
} summing;

/* By name, so that the order of the samples does not matter. */
static grn_status deal_blocks(grn_pool *pool, summing *job)
{
    const grn_names *samples = job->matrix.measurement->data->samples;
    const uint64_t key = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_SPLIT, 1).key;
    grn_entry *order;
    GRN_NEW(pool, order, samples->count);
    GRN_NEW(pool, job->block_of, samples->count);
    for (int64_t s = 0; s < samples->count; s++)
        order[s] = (grn_entry){(double)grn_mix_bits(key ^ grn_name_hash(samples->items[s])), s};
    GRN_TRY(grn_sort_descending(pool->ctx, order, samples->count));
    for (int64_t place = 0; place < samples->count; place++) {
        job->block_of[order[place].index] = (uint8_t)(place % BLOCKS);
        job->block_sizes[place % BLOCKS]++;
    }
    return GRN_OK;
}

/* Each half is followed by its complement (Shah and Samworth 2013). */
static void draw_halves(uint64_t seed, grn_pair_halves *halves)
{
    grn_random random = grn_random_stream(seed, GRN_STREAM_SPLIT, 2);
    const int64_t blocks = GRN_MIN(halves->samples, BLOCKS);
    int64_t order[BLOCKS];
    for (int half = 0; half < GRN_HALVES; half += 2) {
        grn_random_permutation(&random, order, blocks);
        for (int64_t i = 0; i < blocks; i++)
            halves->includes[order[i]][half + i % 2] = 1;
    }
}

static int64_t row_of(const summing *job, int64_t gene)
{
    return gene >= 0 && job->matrix.row_of[gene] >= 0 &&
                   job->matrix.evidence[job->matrix.row_of[gene]] > 0
               ? job->matrix.row_of[gene]
               : -1;
}

static bool both_vary(const summing *job, grn_gene_pair pair)
{
    return row_of(job, pair.regulator) >= 0 && row_of(job, pair.target) >= 0;
}

static grn_status group_pairs(grn_pool *pool, summing *job, int64_t count, int64_t *regulators)
{
    const int64_t rows = job->matrix.rows.outputs;
    GRN_NEW(pool, job->starts, rows + 2);
    GRN_NEW(pool, job->by_row, count);
    GRN_NEW(pool, job->regulators, rows);
    for (int64_t i = 0; i < count; i++)
        if (both_vary(job, job->pairs[i]))
            job->starts[row_of(job, job->pairs[i].regulator) + 2]++;
    for (int64_t row = 0; row < rows; row++) {
        if (job->starts[row + 2] > 0)
            job->regulators[(*regulators)++] = row;
        job->starts[row + 2] += job->starts[row + 1];
    }
    for (int64_t i = 0; i < count; i++)
        if (both_vary(job, job->pairs[i]))
            job->by_row[job->starts[row_of(job, job->pairs[i].regulator) + 1]++] = i;
    return GRN_OK;
}

static void store_shares(const double sums[BLOCKS], float *shares)
{
    double total = 0;
    for (int block = 0; block < BLOCKS; block++)
        total += sums[block];
    for (int block = 0; block < BLOCKS; block++)
        shares[block] = total > 0 ? (float)(sums[block] / total) : 0;
}

static void describe_target(const summing *job, int64_t row)
{
    const grn_responses *rows = &job->matrix.rows;
    double sums[BLOCKS] = {0}, squares[BLOCKS] = {0}, mean = 0;
    for (int64_t i = rows->starts[row]; i < rows->starts[row + 1]; i++) {
        const double value = (double)rows->departures[i].excess;
        const int block = job->block_of[rows->departures[i].sample];
        sums[block] += value;
        squares[block] += value * value;
        mean += value / (double)rows->samples;
    }
    for (int block = 0; block < BLOCKS; block++)
        squares[block] =
            fmax(squares[block] + mean * (mean * job->block_sizes[block] - 2 * sums[block]), 0);
    job->means[row] = mean;
    store_shares(squares, job->squares[1][row]);
}

static grn_status prepare_residuals(const void *argument, grn_worker *worker)
{
    double *residuals;
    GRN_NEW(&worker->pool, residuals, ((const summing *)argument)->matrix.rows.samples);
    worker->scratch = residuals;
    return GRN_OK;
}

/* Gives the regulator's squares, and then the products of each of its pairs. */
static grn_status sum_regulator(const void *argument, int64_t unit, grn_worker *worker)
{
    const summing *job = argument;
    const grn_responses *rows = &job->matrix.rows;
    const int64_t row = job->regulators[unit], count = job->starts[row + 1] - job->starts[row];
    double *residuals = worker->scratch, sums[BLOCKS] = {0}, squares[BLOCKS] = {0};
    GRN_TRY(grn_worker_resize(worker, (count + 1) * (int64_t)sizeof(block_sums)));
    block_sums *results = worker->bytes;
    grn_gene_matrix_residuals(&job->matrix, row, residuals);
    for (int64_t s = 0; s < rows->samples; s++) {
        sums[job->block_of[s]] += residuals[s];
        squares[job->block_of[s]] += residuals[s] * residuals[s];
    }
    store_shares(squares, *results++);
    for (int64_t i = 0; i < count; i++) {
        const int64_t target = row_of(job, job->pairs[job->by_row[job->starts[row] + i]].target);
        const double length = sqrt(job->matrix.evidence[row] * job->matrix.evidence[target]);
        double products[BLOCKS] = {0};
        GRN_TRY(grn_poll(worker->pool.ctx));
        for (int64_t entry = rows->starts[target]; entry < rows->starts[target + 1]; entry++) {
            const grn_departure value = rows->departures[entry];
            products[job->block_of[value.sample]] += (double)value.excess * residuals[value.sample];
        }
        for (int block = 0; block < BLOCKS; block++)
            results[i][block] =
                (float)((products[block] - job->means[target] * sums[block]) / length);
    }
    return GRN_OK;
}

static grn_status keep_sums(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)size;
    const summing *job = argument;
    const int64_t row = job->regulators[unit];
    const float *results = bytes;
    GRN_COPY(job->squares[0][row], results, BLOCKS);
    for (int64_t i = job->starts[row]; i < job->starts[row + 1]; i++) {
        grn_pair_sums *sums = &job->sums[job->by_row[i]];
        const int64_t target = row_of(job, job->pairs[job->by_row[i]].target);
        results += BLOCKS;
        GRN_COPY(sums->products, results, BLOCKS);
        sums->squares[0] = job->squares[0][row];
        sums->squares[1] = job->squares[1][target];
        sums->evidence = sqrt(job->matrix.evidence[row] * job->matrix.evidence[target]);
        for (int block = 0; block < BLOCKS; block++)
            sums->correlation += (double)results[block];
    }
    return GRN_OK;
}

grn_status grn_pair_halves_init(grn_pool *pool, const grn_dataset *data, const grn_gene_pair *pairs,
                                int64_t count, grn_pair_halves *halves)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_measurement measurement;
    summing job = {.pairs = pairs};
    grn_stage stage = {.name = "stability",
                       .local = true,
                       .job = &job,
                       .prepare = prepare_residuals,
                       .compute = sum_regulator,
                       .absorb = keep_sums};
    GRN_TRY(grn_check_budget(pool->ctx, "sums for edges", count, 1, sizeof(grn_pair_sums)));
    GRN_TRY(grn_measure(&scratch, data, true, &measurement));
    GRN_TRY(grn_gene_matrix_init(&scratch, &measurement, NULL, &job.matrix));
    const int64_t rows = job.matrix.rows.outputs;
    GRN_TRY(deal_blocks(&scratch, &job));
    GRN_TRY(group_pairs(&scratch, &job, count, &stage.units));
    GRN_NEW(&scratch, job.means, rows);
    GRN_NEW(pool, job.squares[0], rows);
    GRN_NEW(pool, job.squares[1], rows);
    GRN_NEW(pool, job.sums, count);
    for (int64_t row = 0; row < rows; row++) {
        GRN_TRY(grn_poll(pool->ctx));
        describe_target(&job, row);
    }
    *halves = (grn_pair_halves){.samples = job.matrix.rows.samples, .sums = job.sums};
    draw_halves(pool->ctx->settings.seed, halves);
    return grn_execute(pool->ctx, &stage);
}

void grn_correlate_halves(const grn_pair_halves *halves, int64_t pair,
                          float correlations[GRN_HALVES])
{
    const grn_pair_sums *sums = &halves->sums[pair];
    float products[GRN_HALVES] = {0}, first[GRN_HALVES] = {0}, second[GRN_HALVES] = {0};
    for (int block = 0; sums->evidence > 0 && block < BLOCKS; block++)
        for (int half = 0; half < GRN_HALVES; half++) {
            const float included = halves->includes[block][half];
            products[half] += included * sums->products[block];
            first[half] += included * sums->squares[0][block];
            second[half] += included * sums->squares[1][block];
        }
    for (int half = 0; half < GRN_HALVES; half++) {
        const float squares = first[half] * second[half];
        correlations[half] = squares > 0 ? products[half] / sqrtf(squares) : 0;
    }
}
