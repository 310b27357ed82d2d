/* Steps the kinetic model, with one experiment in each vector lane. */
#include "kernels/vector.h"

enum {
    BATCH_VECTORS = GRN_KINETIC_LANES / FLOATS
};

/* Anything less counts as none, which keeps slow subnormal numbers out. */
static const float TRACE = 1e-10F;
static const float MAX_LOG_ODDS = 15;

static floats activation(const grn_kinetic_task *task, int64_t gene, int64_t vector)
{
    const floats *log_protein = const_float_vectors(task->log_protein) + vector;
    floats total = all_floats(task->genes[gene].basal) +
                   const_float_vectors(task->shift)[gene * BATCH_VECTORS + vector];
    floats odds = all_floats(1); /* one over the module's activity */
    for (int64_t i = gene ? task->genes[gene - 1].inputs_end : 0; i < task->genes[gene].inputs_end;
         i++) {
        const grn_kinetic_input *input = &task->inputs[i];
        const floats against =
            (input->log_threshold - log_protein[(int64_t)input->regulator * BATCH_VECTORS]) *
            input->exponent;
        odds *= 1.0F +
                exponential(at_most(at_least(input->inverted ? -against : against, -MAX_LOG_ODDS),
                                    MAX_LOG_ODDS));
        if (input->effect != 0) {
            total += input->effect / odds;
            odds = all_floats(1);
        }
    }
    return at_most(at_least(total, 0), 1);
}

/* `bits` holds 16 random bits. Uniform kicks of variance 1 serve as well as normal ones, since
 * many small steps add up between two samples. */
GRN_INLINE floats advance(floats level, floats production, float rate, words bits, float noise,
                          float step)
{
    const floats kick =
        (__builtin_convertvector((ints)bits, floats) - 32767.5F) * (1.7320508F / 32768);
    const floats next = level + (production - level) * (rate * step) +
                        kick * noise * square_root((production + level) * (rate * step));
    return (floats)((ints)next & (next > TRACE));
}

static void take_step(const grn_kinetic_task *task, int64_t vector, float step)
{
    floats *rna = float_vectors(task->rna), *protein = float_vectors(task->protein);
    for (int64_t gene = 0, at = vector; gene < task->gene_count; gene++, at += BATCH_VECTORS)
        if (task->genes[gene].regulates)
            float_vectors(task->log_protein)[at] = logarithm(protein[at] + TRACE);

    words *state = (void *)task->noise_state;
    words bits = state[vector];
    for (int64_t gene = 0, at = vector; gene < task->gene_count; gene++, at += BATCH_VECTORS) {
        const grn_kinetic_gene *rates = &task->genes[gene];
        bits ^= bits << 13; /* Marsaglia's xorshift */
        bits ^= bits >> 17;
        bits ^= bits << 5;
        const floats transcription =
            activation(task, gene, vector) * const_float_vectors(task->gain)[at];
        protein[at] =
            advance(protein[at], rna[at], rates->protein_decay, bits >> 16, task->noise, step);
        rna[at] =
            advance(rna[at], transcription, rates->rna_decay, bits & 0xffff, task->noise, step);
    }
    state[vector] = bits;
}

void GRN_KERNEL(kinetic_advance)(const grn_kinetic_task *task, int64_t steps, float step)
{
    for (int64_t vector = 0; vector * FLOATS < task->lanes; vector++)
        for (int64_t taken = 0; taken < steps; taken++)
            take_step(task, vector, step);
}
