#include "stats/spline_mi.h"
#include "support/plain.h"
#include "support/support.h"

/* Related variables that are normal, skewed, binary, mostly zero, far from 0, or constant. */
static double *mixed_variables(int64_t count, int64_t rows)
{
    double *values = normals(count * rows);
    const double *common = normals(rows);
    for (int64_t i = 0; i < count * rows; i++) {
        const double z = values[i] + common[i % rows];
        const double shapes[] = {z, exp(z), z > 0, z > 1.8 ? z : 0, 1e6 + z, -z, 0.1};
        values[i] = shapes[i / rows % GRN_COUNT(shapes)];
    }
    return values;
}

static void compare(int64_t regulators, int64_t columns, int64_t rows, int bins, int order)
{
    const double *values = mixed_variables(regulators + columns, rows),
                 *weights = random_weights(rows);
    const double *others = values + regulators * rows;
    double *expected = zeroed(regulators * columns, sizeof *expected);
    for (int64_t i = 0; i < regulators * columns; i++)
        expected[i] = plain_information(values + i % regulators * rows,
                                        others + i / regulators * rows, weights, rows, bins, order);

    for (int target = 0; use_kernels(target); target++) {
        grn_spline_regulators *first = NULL;
        grn_spline_tile *tile = NULL;
        float *information = zeroed(regulators * columns, sizeof *information);
        OK(grn_spline_regulators_new(&pool, bins, order, regulators, weights, rows, &first));
        OK(grn_spline_tile_new(&pool, first, &tile));
        for (int64_t r = 0; r < regulators; r++)
            grn_spline_regulators_set(first, r, values + r * rows);
        for (int64_t column = 0; column < columns; column++)
            grn_spline_tile_set(tile, column, others + column * rows);
        OK(grn_spline_tile_run(ctx, tile, columns, regulators, information, regulators));
        for (int64_t i = 0; i < regulators * columns; i++)
            NEAR(information[i], expected[i], expected[i] == 0 ? 0 : 2e-5);
    }
}

START_TEST(full_and_partial_tiles_match_the_definition)
{
    compare(19, GRN_SPLINE_COLUMNS, 70, 10, 3);
    compare(3, 37, 200, 10, 3);
    compare(1, 1, 3, 10, 3);
}
END_TEST

START_TEST(other_bins_and_orders_match_the_definition)
{
    compare(7, 7, 90, 3, 3);
    compare(7, 7, 90, 64, 3);
    compare(7, 7, 90, 6, 2);
    compare(7, 7, 90, 5, 1);
}
END_TEST

START_TEST(many_rows_lose_no_precision)
{
    compare(18, 3, GRN_SPLINE_CHUNK + 1, 10, 3);
    compare(4, 4, 40000, 10, 3);
}
END_TEST

SUITE(full_and_partial_tiles_match_the_definition, other_bins_and_orders_match_the_definition,
      many_rows_lose_no_precision)
