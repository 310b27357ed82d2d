#include <pthread.h>

#include "stats/blas.h"
#include "support/support.h"

enum {
    ROWS = 150,
    LENGTH = 300,
    CALLERS = 100
};

int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);

/* Stands for another BLAS that a host has linked first. */
void sgemm_(void);
void sgemm_(void)
{
    fail_at(__FILE__, __LINE__, "the host's sgemm was called");
}

static float matrix[ROWS * LENGTH];

static void *multiply(void *products)
{
    const grn_rows rows = {matrix, ROWS, LENGTH};
    grn_dot_rows(rows, rows, LENGTH, products, ROWS);
    return NULL;
}

static float *fill_and_multiply(void)
{
    for (int i = 0; i < ROWS * LENGTH; i++)
        matrix[i] = (float)(grn_random_uniform(&seeded) - 0.5);
    float *products = zeroed(ROWS, ROWS * sizeof *products);
    multiply(products);
    return products;
}

START_TEST(products_match_plain_sums)
{
    const float *products = fill_and_multiply();
    float mixtures[LENGTH];
    grn_mix_rows((grn_rows){products, 1, ROWS}, (grn_rows){matrix, ROWS, LENGTH}, LENGTH, mixtures,
                 LENGTH);
    for (int i = 0; i < ROWS; i++) {
        double dot = 0, mixture = 0;
        for (int k = 0; k < LENGTH; k++)
            dot += (double)matrix[k] * matrix[i * LENGTH + k];
        for (int j = 0; j < ROWS; j++)
            mixture += (double)products[j] * matrix[j * LENGTH + i];
        NEAR(products[i], dot, 1e-4);
        NEAR(mixtures[i], mixture, 1e-4);
    }
}
END_TEST

START_TEST(many_callers_get_the_same_bits_and_the_host_keeps_its_threads)
{
    openblas_set_num_threads(1);
    const float *expected = fill_and_multiply();
    openblas_set_num_threads(2);
    const int host_threads = openblas_get_num_threads(); /* a serial build stays at 1 */
    pthread_t threads[CALLERS];
    float *products[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        products[i] = zeroed(ROWS, ROWS * sizeof(float));
        EQUAL(pthread_create(&threads[i], NULL, multiply, products[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++) {
        EQUAL(pthread_join(threads[i], NULL), 0);
        for (int cell = 0; cell < ROWS * ROWS; cell++)
            EQUAL(products[i][cell], expected[cell]);
    }
    multiply(products[0]);
    EQUAL(openblas_get_num_threads(), host_threads);
}
END_TEST

SUITE(products_match_plain_sums, many_callers_get_the_same_bits_and_the_host_keeps_its_threads)
