#include "support/plain.h"

#include <gsl/gsl_bspline.h>
#include <gsl/gsl_statistics_double.h>

#include "support/support.h"

enum {
    MAX_BINS = 64
};

static void basis_at(gsl_bspline_workspace *spline, double share, int bins, double *weights)
{
    gsl_vector_view view = gsl_vector_view_array(weights, (size_t)bins);
    gsl_bspline_eval(share, &view.vector, spline);
}

double plain_information(const double *x, const double *y, const double *weights, int64_t rows,
                         int bins, int order)
{
    double low_x, high_x, low_y, high_y;
    gsl_stats_minmax(&low_x, &high_x, x, 1, (size_t)rows);
    gsl_stats_minmax(&low_y, &high_y, y, 1, (size_t)rows);
    if (low_x == high_x || low_y == high_y)
        return 0;
    gsl_bspline_workspace *spline =
        gsl_bspline_alloc((size_t)order, (size_t)bins - (size_t)order + 2);
    gsl_bspline_knots_uniform(0, 1, spline);
    double joint[MAX_BINS][MAX_BINS] = {{0}}, of_x[MAX_BINS] = {0}, of_y[MAX_BINS] = {0},
           a[MAX_BINS], b[MAX_BINS];
    for (int64_t row = 0; row < rows; row++) {
        const double weight = weights ? weights[row] : 1 / (double)rows;
        basis_at(spline, (x[row] - low_x) / (high_x - low_x), bins, a);
        basis_at(spline, (y[row] - low_y) / (high_y - low_y), bins, b);
        for (int i = 0; i < bins; i++) {
            of_x[i] += weight * a[i];
            of_y[i] += weight * b[i];
            for (int j = 0; j < bins && a[i] > 0; j++)
                joint[i][j] += weight * a[i] * b[j];
        }
    }
    gsl_bspline_free(spline);
    double information = 0;
    for (int i = 0; i < bins; i++)
        for (int j = 0; j < bins; j++)
            if (joint[i][j] > 0)
                information += joint[i][j] * log(joint[i][j] / of_x[i] / of_y[j]);
    return information;
}
