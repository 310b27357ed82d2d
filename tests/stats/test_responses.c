#include "stats/profiles.h"
#include "support/support.h"

enum {
    GENES = 9,
    SAMPLES = 50,
    ROWS = 19 /* more than one set of lanes */
};

static float *random_floats(int64_t count)
{
    float *values = zeroed(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)grn_random_uniform(&seeded) - 0.3F;
    return values;
}

START_TEST(sparse_responses_give_the_products_of_dense_ones)
{
    double *x = normals((int64_t)GENES * SAMPLES);
    for (int i = SAMPLES; i < GENES * SAMPLES; i++) /* the first gene has no zero */
        x[i] *= i % 7 == 0;
    const grn_dataset *data = dense_data(GENES, SAMPLES, x);
    const grn_scaling scaling = {.kind = GRN_SCALE_UNIT_RANKS};
    grn_design design;
    grn_varying genes;
    grn_responses sparse;
    float *dense = NULL;
    OK(grn_design_of_samples(&pool, data, NULL, &design));
    OK(grn_design_varying(&pool, &design, &data->all, &genes));
    OK(grn_sparse_profiles(&pool, &design, &genes, scaling, &sparse));
    OK(grn_profiles(&pool, &design, genes.genes, GENES, scaling, &dense));

    const float *values = random_floats((int64_t)ROWS * SAMPLES),
                *shares = random_floats((int64_t)ROWS * GENES);
    float products[ROWS][GENES], mixtures[ROWS][SAMPLES],
        scratch[GRN_RESPONSE_LANES * SAMPLES] = {0};
    grn_responses_dot(&sparse, (grn_rows){values, ROWS, SAMPLES}, *products, GENES, scratch);
    grn_responses_mix(&sparse, (grn_rows){shares, ROWS, GENES}, *mixtures, scratch);
    double energy = 0;
    for (int i = 0; i < GENES * SAMPLES; i++) {
        energy += pow(dense[i], 2) / SAMPLES;
        for (int row = 0; row < ROWS; row++) {
            products[row][i / SAMPLES] -= dense[i] * values[row * SAMPLES + i % SAMPLES];
            mixtures[row][i % SAMPLES] -= dense[i] * shares[row * GENES + i / SAMPLES];
        }
    }
    for (int i = 0; i < ROWS * GENES * SAMPLES; i++) {
        NEAR(products[i % ROWS][i / ROWS / SAMPLES], 0, 1e-5);
        NEAR(mixtures[i % ROWS][i / ROWS % SAMPLES], 0, 1e-5);
    }
    NEAR(grn_responses_energy(ctx->settings.kernels, &sparse), energy, 1e-6);
}
END_TEST

SUITE(sparse_responses_give_the_products_of_dense_ones)
