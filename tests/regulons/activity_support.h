/* What the suites on activity share. */
#ifndef TESTS_REGULONS_ACTIVITY_SUPPORT_H
#define TESTS_REGULONS_ACTIVITY_SUPPORT_H

#include "data/activity.h"
#include "support/support.h"

/* Regulons R0, R1 and so on, from weights[regulon][gene] for the genes G1, G2 and so on. */
static inline grn_regulons *regulons_of(const double *weights, int64_t count, int64_t genes)
{
    grn_regulons *regulons = NULL;
    OK(grn_regulons_new(&pool, &regulons));
    for (int64_t r = 0; r < count; r++) {
        const char *name = format_text("R%d", (int)r);
        OK(grn_regulons_begin(regulons, name, name, NULL, 0));
        for (int64_t g = 0; g < genes; g++)
            OK(grn_regulons_add(regulons, format_text("G%d", (int)g + 1), weights[r * genes + g],
                                (double)NAN));
    }
    OK(grn_regulons_finish(regulons));
    return regulons;
}

/* Each gene is a member with the chance `share`, and one in four is lowered if `signs`. */
static inline double *random_weights_of(int64_t count, int64_t genes, double share, bool signs)
{
    double *weights = zeroed(count * genes, sizeof *weights);
    for (int64_t i = 0; i < count * genes; i++)
        if (grn_random_uniform(&seeded) < share)
            weights[i] = (0.2 + 0.8 * grn_random_uniform(&seeded)) *
                         (signs && grn_random_uniform(&seeded) < 0.25 ? -1 : 1);
    return weights;
}

static inline grn_estimator *estimator_of(const char *method, const char *const *settings)
{
    grn_estimator *estimator = NULL;
    OK(grn_estimator_new(ctx, method, &estimator));
    set_options(grn_estimator_options(estimator), settings);
    return keep(estimator);
}

static inline grn_activity *estimate(const char *method, const char *const *settings,
                                     const grn_regulons *regulons, const grn_dataset *data)
{
    grn_activity *activity = NULL;
    OK(grn_estimator_run(estimator_of(method, settings), regulons, data, &activity));
    return keep(activity);
}

static inline grn_dataset *sparse_data_of(int64_t genes, int64_t samples, const double *values)
{
    int64_t *offsets = zeroed(genes + 1, sizeof *offsets),
            *indexes = zeroed(genes * samples, sizeof *indexes), count = 0;
    double *stored = zeroed(genes * samples, sizeof *stored);
    grn_dataset *data = NULL;
    for (int64_t i = 0; i < genes * samples; i++) {
        indexes[count] = i % samples;
        stored[count] = values[i];
        count += values[i] != 0;
        offsets[i / samples + 1] = count;
    }
    OK(grn_dataset_from_csr(ctx, genes, samples, NULL, NULL, offsets, indexes, stored, &data));
    return keep(data);
}

static inline void expect_same_activity(const grn_activity *actual, const grn_activity *expected,
                                        double tolerance)
{
    EQUAL(actual->columns->count, expected->columns->count);
    EQUAL(actual->data->samples->count, expected->data->samples->count);
    for (int64_t i = 0; i < actual->columns->count * actual->data->samples->count; i++)
        NEAR(actual->values[i], expected->values[i], tolerance);
}

#endif
