/* The two generators of Grimaldi et al. 2011 in which a gene is a uniform seed of its own plus
 * something of its neighbours. */
#include "core/poll.h"
#include "core/random.h"
#include "simulate/simulator.h"

enum {
    SAMPLES,
    MOTIF,
    THRESHOLD
};
static const grn_option_spec SLC_OPTIONS[] = {
    [SAMPLES] = GRN_SAMPLES_OPTION,
    {0},
};
static const grn_option_spec TOY_OPTIONS[] = {
    [SAMPLES] = GRN_SAMPLES_OPTION,
    [MOTIF] = {"motif", GRN_OPTION_CHOICE, "single", "single|cooperative|multiple|indirect",
               "A to B; A and B to C; A to B and C; or A to B to C. D has no edges."},
    [THRESHOLD] = {"threshold", GRN_OPTION_REAL, "0", "-1 to 1",
                   "a regulator adds to its target where it is above this"},
    {0},
};

static void draw_seeds(const grn_context *ctx, int64_t gene, double *values, int64_t samples)
{
    grn_random random = grn_random_stream(ctx->settings.seed, GRN_STREAM_EXPERIMENT, gene);
    for (int64_t sample = 0; sample < samples; sample++)
        values[sample] += 2 * grn_random_uniform(&random) - 1;
}

static grn_status run_slc(grn_pool *pool, const grn_options *options, grn_network *truth,
                          grn_dataset **dataset)
{
    const int64_t genes = truth->targets->count, samples = grn_option_int(options, SAMPLES);
    GRN_TRY(grn_simulated_dataset(pool, truth, samples, dataset));
    for (int64_t cell = 0; cell < truth->cells; cell++) {
        if (truth->scores[cell] > 0) {
            grn_network_set(truth, cell % genes, cell / genes, 1, GRN_SIGN_POSITIVE);
            grn_network_set(truth, cell / genes, cell % genes, 1, GRN_SIGN_POSITIVE);
        }
    }
    for (int64_t gene = 0; gene < genes; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t other = 0; other < genes; other++)
            if (other == gene || truth->scores[gene * genes + other] > 0)
                draw_seeds(pool->ctx, other, (*dataset)->values + gene * samples, samples);
    }
    return GRN_OK;
}

static grn_status make_motif(grn_pool *pool, const grn_options *options, grn_network **truth)
{
    static const char *const names[] = {"A", "B", "C", "D"};
    static const char *const edges[] = {"AB", "ACBC", "ABAC", "ABBC"};
    grn_names *genes;
    GRN_TRY(grn_names_from(pool, names, GRN_COUNT(names), NULL, &genes));
    GRN_TRY(grn_network_new(pool, genes, genes, truth));
    for (const char *edge = edges[grn_option_int(options, MOTIF)]; *edge; edge += 2)
        grn_network_set(*truth, edge[0] - 'A', edge[1] - 'A', 1, GRN_SIGN_POSITIVE);
    return GRN_OK;
}

static grn_status run_toy(grn_pool *pool, const grn_options *options, grn_network *truth,
                          grn_dataset **dataset)
{
    const int64_t genes = truth->targets->count, samples = grn_option_int(options, SAMPLES);
    GRN_TRY(grn_simulated_dataset(pool, truth, samples, dataset));
    for (int64_t gene = 0; gene < genes; gene++) {
        double *levels = (*dataset)->values + gene * samples;
        draw_seeds(pool->ctx, gene, levels, samples);
        for (int64_t regulator = 0; regulator < gene; regulator++) {
            const double *from = (*dataset)->values + regulator * samples;
            for (int64_t s = 0; s < samples && truth->scores[gene * genes + regulator] > 0; s++)
                levels[s] += from[s] > grn_option_real(options, THRESHOLD) ? from[s] : 0;
        }
    }
    return GRN_OK;
}

const grn_generator grn_generator_slc = {
    .name = "slc",
    .summary = "Each gene is a uniform seed plus those of its neighbours. Links go both ways.",
    .options = SLC_OPTIONS,
    .run = run_slc,
};

const grn_generator grn_generator_toy = {
    .name = "toy",
    .summary =
        "A motif on four genes. A target is a uniform seed plus each regulator that is high.",
    .options = TOY_OPTIONS,
    .own_network = make_motif,
    .run = run_toy,
};
