/* A gene's regulators form modules. A module is active when all its inputs are bound, or unbound
 * for the inverted ones, and then raises or lowers transcription from a basal level. */
#include "simulate/kinetics.h"

#include <math.h>

#include "core/poll.h"
#include "simulate/simulator.h"
#include "stats/gsl.h"

enum {
    MAX_MODULE = 4,
    GENE_STEPS_PER_POLL = 100000
};
static const double LONGEST_STEP = 1; /* a fifth of the shortest half-life */

static float draw_decay(grn_random *random)
{
    return (float)(M_LN2 / grn_random_normal_within(random, 27.5, 7.5, 5, 50));
}

/* Scales the modules' effects so that transcription spans most of its range, and returns the basal
 * level. */
static float balance(grn_random *random, grn_kinetic_input *inputs, int64_t count)
{
    float raising = 0, lowering = 0;
    for (int64_t i = 0; i < count; i++) {
        raising += fmaxf(inputs[i].effect, 0);
        lowering += fmaxf(-inputs[i].effect, 0);
    }
    const float leak = (float)grn_random_normal_within(random, 0, 0.05, 0, 0.25);
    float basal = raising > 0 ? leak : 1;
    if (raising > 0 && lowering > 0)
        basal = (float)grn_random_normal_within(random, 0.5, 1.0 / 12, 0.25, 0.75);
    for (int64_t i = 0; i < count; i++)
        if (inputs[i].effect != 0)
            inputs[i].effect *=
                inputs[i].effect > 0 ? (1 - basal) / raising : basal * (1 - leak) / lowering;
    return basal;
}

/* On entry an input's effect is its sign. */
static float form_modules(grn_random *random, grn_kinetic_input *inputs, int64_t count)
{
    for (int64_t start = 0, end; start < count; start = end) {
        end = start + 1 + grn_random_below(random, GRN_MIN(count - start, MAX_MODULE));
        const float direction = inputs[start].effect;
        for (int64_t i = start; i < end; i++) {
            inputs[i].inverted = inputs[i].effect != direction;
            inputs[i].exponent = (float)grn_random_normal_within(random, 2, 2, 1, 10);
            inputs[i].log_threshold = (float)log(0.01 + 0.99 * grn_random_uniform(random));
            inputs[i].effect = 0;
        }
        inputs[end - 1].effect =
            direction * (float)grn_random_normal_within(random, 0.625, 0.125, 0.25, 1);
    }
    return balance(random, inputs, count);
}

grn_status grn_kinetics_draw(grn_pool *pool, const grn_network *truth, grn_kinetics *kinetics)
{
    const int64_t genes = truth->targets->count;
    grn_entry *regulators;
    GRN_NEW(pool, regulators, genes);
    kinetics->gene_count = genes;
    GRN_NEW(pool, kinetics->genes, genes);
    GRN_NEW(pool, kinetics->inputs, grn_network_edge_count(truth));
    for (int64_t gene = 0, end = 0; gene < genes; gene++) {
        grn_random random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_KINETICS, gene);
        grn_kinetic_input *inputs = kinetics->inputs + end;
        const int64_t count = grn_shuffled_regulators(truth, gene, &random, regulators);
        for (int64_t i = 0; i < count; i++) {
            inputs[i] = (grn_kinetic_input){.regulator = (int32_t)regulators[i].index,
                                            .effect = (float)regulators[i].value};
            kinetics->genes[regulators[i].index].regulates = true;
        }
        end += count;
        kinetics->genes[gene].inputs_end = end;
        kinetics->genes[gene].basal = form_modules(&random, inputs, count);
        kinetics->genes[gene].rna_decay = draw_decay(&random);
        kinetics->genes[gene].protein_decay = draw_decay(&random);
    }
    return GRN_OK;
}

grn_status grn_kinetics_batch(grn_pool *pool, const grn_kinetics *kinetics, grn_kinetic_task *batch)
{
    const int64_t size = kinetics->gene_count * GRN_KINETIC_LANES;
    *batch = (grn_kinetic_task){.genes = kinetics->genes,
                                .inputs = kinetics->inputs,
                                .gene_count = kinetics->gene_count,
                                .lanes = 1};
    GRN_NEW(pool, batch->rna, size);
    GRN_NEW(pool, batch->protein, size);
    GRN_NEW(pool, batch->log_protein, size);
    GRN_NEW(pool, batch->gain, size);
    GRN_NEW(pool, batch->shift, size);
    GRN_NEW(pool, batch->noise_state, GRN_KINETIC_LANES);
    for (int64_t i = 0; i < size; i++)
        batch->gain[i] = 1;
    return GRN_OK;
}

grn_status grn_kinetics_advance(grn_context *ctx, const grn_kinetic_task *batch, double duration)
{
    const int64_t steps = (int64_t)ceil(duration / LONGEST_STEP),
                  at_once = grn_blocks(GENE_STEPS_PER_POLL, batch->gene_count);
    for (int64_t done = 0; done < steps; done += at_once) {
        GRN_TRY(grn_poll(ctx));
        ctx->settings.kernels->kinetic_advance(batch, GRN_MIN(at_once, steps - done),
                                               (float)(duration / (double)steps));
    }
    return GRN_OK;
}
