#include "data/embedding.h"

#include <math.h>

#include "data/dataset.h"

static grn_status new_embedding(grn_pool *pool, const char *name, int64_t count,
                                grn_embedding **made)
{
    GRN_NEW_OBJECT(pool, *made);
    GRN_NEW_TEXT(&(*made)->object.pool, (*made)->name, name);
    GRN_NEW(&(*made)->object.pool, (*made)->points, 2 * count);
    return GRN_OK;
}

grn_status grn_embedding_new(grn_pool *pool, const char *name, const double *x, const double *y,
                             int64_t stride, int64_t count, const grn_embedding **made)
{
    grn_embedding *embedding;
    GRN_TRY(new_embedding(pool, name, count, &embedding));
    for (int64_t s = 0; s < count; s++) {
        const double across = x[s * stride], up = y[s * stride];
        const bool placed = fabs(across) <= GRN_MAX_VALUE && fabs(up) <= GRN_MAX_VALUE;
        embedding->points[2 * s] = placed ? across : (double)NAN;
        embedding->points[2 * s + 1] = placed ? up : (double)NAN;
    }
    *made = embedding;
    return GRN_OK;
}

grn_status grn_embedding_take(grn_pool *pool, const grn_embedding *whole, const int64_t *rows,
                              int64_t count, const grn_embedding **part)
{
    if (!whole || !rows) {
        *part = whole;
        return whole ? grn_pool_hold(pool, whole) : GRN_OK;
    }
    grn_embedding *made;
    GRN_TRY(new_embedding(pool, whole->name, count, &made));
    for (int64_t i = 0; i < 2 * count; i++)
        made->points[i] = rows[i / 2] < 0 ? (double)NAN : whole->points[2 * rows[i / 2] + i % 2];
    *part = made;
    return GRN_OK;
}

const char *grn_dataset_embedding_name(const grn_dataset *dataset)
{
    return dataset && dataset->embedding ? dataset->embedding->name : NULL;
}

grn_status grn_dataset_copy_embedding(const grn_dataset *dataset, double *points)
{
    GRN_REQUIRE(dataset, points);
    if (!dataset->embedding)
        return GRN_FAIL(dataset->object.pool.ctx, GRN_ERROR_DATA, "the dataset has no embedding");
    GRN_COPY(points, dataset->embedding->points, 2 * dataset->samples->count);
    return GRN_OK;
}

grn_status grn_dataset_set_embedding(grn_dataset *dataset, const char *name, const double *points)
{
    GRN_REQUIRE(dataset, name && *name && points);
    const int64_t count = dataset->samples->count;
    for (int64_t i = 0; i < 2 * count; i++)
        GRN_REQUIRE(dataset, isnan(points[i]) || fabs(points[i]) <= GRN_MAX_VALUE);
    return grn_embedding_new(&dataset->object.pool, name, points, points + 1, 2, count,
                             &dataset->embedding);
}
