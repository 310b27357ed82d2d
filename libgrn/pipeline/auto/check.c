#include "pipeline/auto/check.h"

#include "data/bands.h"
#include "data/edges.h"
#include "data/rows.h"
#include "methods/posterior/fdr.h"
#include "pipeline/auto/constants.h"
#include "pipeline/auto/scan.h"
#include "stats/chance.h"

enum {
    /* Scores are counted in bins that are 0.1% wide, from 2^8 down to 2^-32. */
    BIN_BITS = 10,
    SCORE_BINS = 40 << BIN_BITS
};
static const double TOP_SCORE = 0x1p8;
/* Rates are added up as whole numbers of this, so that the order of the sum changes nothing. */
static const double RATE_UNIT = 0x1p-24;
static const double USUAL_CUT = 0.1;

typedef struct {
    grn_scanner scanner;
    int64_t *slots; /* by the network's regulator: its place in the scanner, or -1 */
    grn_network *kept;

    double *tally; /* by bin of correlation: pairs, and then their local rate */
    grn_row_reader *whole;
    struct score_bin {
        int64_t edges, false_edges;
    } * bins;
    int64_t contradicted;
} checking;

static grn_status start_scanner(grn_pool *pool, const grn_gene_matrix *matrix, int64_t about,
                                bool whitened, checking *job)
{
    const grn_matrix_regulators *scanned = &job->scanner.regulators;
    const int64_t regulators = matrix->measurement->data->regulators.count;
    GRN_TRY(grn_scanner_init(pool, matrix, about, whitened, &job->scanner));
    GRN_NEW(pool, job->slots, regulators);
    memset(job->slots, -1, (size_t)regulators * sizeof *job->slots);
    for (int64_t slot = 0; slot < scanned->count; slot++)
        job->slots[scanned->places[slot]] = slot;
    return GRN_OK;
}

static float correlation_of(const checking *job, const float *correlations, int64_t regulator)
{
    return job->slots[regulator] < 0 ? 0 : correlations[job->slots[regulator]];
}

static grn_status count_pairs(void *user, int64_t gene, const float *correlations)
{
    (void)gene;
    const checking *job = user;
    grn_chance_count(correlations, job->scanner.regulators.count, job->tally);
    return GRN_OK;
}

/* Most pairs of genes in a compendium correlate, so there chance is judged after whitening. */
static grn_status tally_pairs(grn_pool *pool, const grn_gene_matrix *matrix, int64_t about,
                              checking *job)
{
    GRN_TRY(start_scanner(pool, matrix, about, !matrix->measurement->cells, job));
    return grn_scan(pool->ctx, &job->scanner, matrix->measurement->data->genes, count_pairs, job);
}

static grn_status tally_shuffled(const grn_run *run, const grn_measurement *measurement,
                                 checking *null)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_gene_matrix matrix;
    GRN_TRY(grn_gene_matrix_init(&pool, measurement, NULL, &matrix));
    GRN_TRY(grn_gene_matrix_shuffle(pool.ctx, grn_run_seed(run), &matrix));
    return tally_pairs(&pool, &matrix, GRN_NULL_REGULATORS, null);
}

/* The best come first. */
static int64_t bin_of(double score)
{
    const int64_t below = (int64_t)grn_bits_of(TOP_SCORE) - (int64_t)grn_bits_of(score);
    return GRN_MIN(GRN_MAX(below, 0) >> (52 - BIN_BITS), SCORE_BINS - 1);
}

static grn_status add_local_rates(void *user, int64_t target, const float *correlations)
{
    const checking *job = user;
    grn_row row;
    GRN_TRY(grn_read_row(job->whole, target, &row));
    for (int64_t i = 0; i < row.count; i++) {
        if (!(row.scores[i] > 0))
            continue;
        const float correlation = correlation_of(job, correlations, grn_row_regulator(&row, i));
        struct score_bin *bin = &job->bins[bin_of(row.scores[i])];
        bin->edges++;
        bin->false_edges += (int64_t)(job->tally[grn_chance_bin(correlation)] / RATE_UNIT);
    }
    return GRN_OK;
}

/* The rate of a cut is the mean local rate of the edges above it, and an edge has the lowest rate
 * of any cut that keeps it. */
static grn_status rate_kept_edges(grn_pool *pool, const checking *job)
{
    double *cuts, *rates, edges = 0, false_edges = 0, lowest = 1;
    GRN_NEW(pool, cuts, SCORE_BINS);
    for (int64_t bin = 0; bin < SCORE_BINS; bin++) {
        edges += (double)job->bins[bin].edges;
        false_edges += RATE_UNIT * (double)job->bins[bin].false_edges;
        cuts[bin] = edges > 0 ? false_edges / edges : 1;
    }
    for (int64_t bin = SCORE_BINS - 1; bin >= 0; bin--)
        cuts[bin] = lowest = fmin(lowest, cuts[bin]);
    GRN_TRY(grn_network_add_column(job->kept, "fdr", &rates));
    for (int64_t cell = 0; cell < job->kept->cells; cell++)
        rates[cell] = job->kept->scores[cell] > 0 ? cuts[bin_of(job->kept->scores[cell])] : 0;
    return GRN_OK;
}

static grn_status rate_by_shuffling(const grn_run *run, const grn_measurement *measurement,
                                    const grn_network *whole, grn_network *kept)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_gene_matrix matrix;
    checking real = {.kept = kept}, null = {0};
    GRN_NEW(&pool, null.tally, GRN_CHANCE_BINS);
    GRN_NEW(&pool, real.tally, GRN_CHANCE_BINS);
    GRN_NEW(&pool, real.bins, SCORE_BINS);
    GRN_TRY(tally_shuffled(run, measurement, &null));
    GRN_TRY(grn_gene_matrix_init(&pool, measurement, NULL, &matrix));
    GRN_TRY(tally_pairs(&pool, &matrix, 0, &real));
    GRN_TRY(grn_chance_rates(pool.ctx, real.tally, null.tally, false));
    GRN_TRY(grn_row_reader_new(&pool, whole, &real.whole));
    GRN_TRY(grn_scan(pool.ctx, &real.scanner, whole->targets, add_local_rates, &real));
    return rate_kept_edges(&pool, &real);
}

static grn_status check_signs(void *user, int64_t target, const float *correlations)
{
    checking *job = user;
    grn_network *kept = job->kept;
    const double *rates = grn_network_find_column(kept, "fdr");
    const int64_t first = grn_row_start(kept, target);
    for (int64_t cell = first; cell < grn_row_start(kept, target + 1); cell++) {
        const double correlation = (double)correlation_of(
            job, correlations, kept->sources ? kept->sources[cell] : cell - first);
        if (kept->signs[cell] * correlation < -STRONG_CORRELATION) {
            kept->signs[cell] = GRN_SIGN_UNKNOWN;
            job->contradicted += rates[cell] <= USUAL_CUT;
        }
    }
    return GRN_OK;
}

static grn_status withdraw_signs(grn_context *ctx, const grn_measurement *measurement,
                                 grn_network *kept)
{
    GRN_SCRATCH(pool, ctx);
    grn_gene_matrix matrix;
    checking job = {.kept = kept};
    GRN_TRY(grn_gene_matrix_init(&pool, measurement, NULL, &matrix));
    GRN_TRY(start_scanner(&pool, &matrix, 0, false, &job));
    GRN_TRY(grn_scan(ctx, &job.scanner, kept->targets, check_signs, &job));
    if (job.contradicted > 0)
        grn_log(ctx, GRN_LOG_NOTE,
                "%lld of the edges at an fdr of 0.1 are given no sign, since a strong correlation "
                "of their genes contradicts the model's",
                (long long)job.contradicted);
    return GRN_OK;
}

grn_status grn_check_result(const grn_run *run, const grn_check *check, const grn_network *whole,
                            grn_network *kept)
{
    if (!grn_network_find_column(kept, "fdr"))
        GRN_TRY(check->probabilities ? grn_add_fdr(run->pool->ctx, whole, kept)
                                     : rate_by_shuffling(run, check->measurement, whole, kept));
    return withdraw_signs(run->pool->ctx, check->measurement, kept);
}

void grn_plan_check(const grn_run *run, const grn_check *check, grn_footprint *need)
{
    const grn_dataset *data = check->measurement->data;
    const double genes = (double)data->genes->count, samples = (double)data->samples->count,
                 regulators = (double)data->regulators.count;
    const double scanner = check->measurement->cells || check->probabilities
                               ? grn_gene_matrix_bytes(data) * regulators / genes
                               : grn_whitening_bytes(genes, samples) +
                                     sizeof(float) * regulators * fmin(genes, samples);
    const double kept = grn_run_kept_pairs(run);
    const double sorting = grn_sorting_bytes(kept) +
                           grn_bytes_of_visiting_scores(
                               regulators * genes, grn_spills(GRN_PAIR_BYTES * regulators * genes,
                                                              run->retention.resident));
    need->result += sizeof(double) * kept;
    need->shared = fmax(need->shared, need->result +
                                          fmax(grn_gene_matrix_bytes(data) + scanner,
                                               check->probabilities * sorting) +
                                          sizeof(double[3][SCORE_BINS + 2 * GRN_CHANCE_BINS]));
    need->worker =
        fmax(need->worker, sizeof(float[GRN_RESPONSE_LANES]) * (regulators + 3 * samples));
}
