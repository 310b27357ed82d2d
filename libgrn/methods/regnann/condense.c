/* An odd function is x g(x^2), and its error is that of g on the points x^2 with weights x^2. */
#include "methods/regnann/condense.h"

#include <math.h>

#include "stats/gsl.h"

/* Below this, what is left of a Lanczos vector is rounding, and no more values are distinct. */
static const double EXHAUSTED = 1e-7;

_Static_assert((int)GRN_MAX_NODES <= (int)GRN_MAX_EIGEN, "the nodes are eigenvalues");

static double dot(const double *a, const double *b, int64_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Lanczos's method on diag(points), from the first row of `basis`. Returns the rows it filled. */
static int64_t tridiagonalise(const double *inputs, int64_t samples, int64_t count, bool odd,
                              double *basis, double matrix[][GRN_MAX_EIGEN])
{
    for (int64_t j = 0;; j++) {
        const double *row = basis + j * samples;
        double *next = basis + (j + 1) * samples;
        for (int64_t m = 0; m < samples; m++)
            next[m] = (odd ? inputs[m] * inputs[m] : inputs[m]) * row[m];
        matrix[j][j] = dot(row, next, samples);
        if (j + 1 == count)
            return count;
        for (int64_t pass = 0; pass < 2 * (j + 1);
             pass++) { /* twice is enough to stay orthogonal */
            const double *earlier = basis + pass % (j + 1) * samples;
            const double overlap = dot(earlier, next, samples);
            for (int64_t m = 0; m < samples; m++)
                next[m] -= overlap * earlier[m];
        }
        const double length = sqrt(dot(next, next, samples));
        if (length < EXHAUSTED)
            return j + 1;
        matrix[j][j + 1] = matrix[j + 1][j] = length;
        for (int64_t m = 0; m < samples; m++)
            next[m] /= length;
    }
}

grn_status grn_condense(grn_context *ctx, const double *inputs, int64_t samples, int64_t count,
                        bool odd, grn_nodes *nodes, float *projection)
{
    GRN_SCRATCH(pool, ctx);
    double *basis;
    GRN_NEW(&pool, basis, (count + 1) * samples);
    const double length = sqrt(odd ? dot(inputs, inputs, samples) : (double)samples);
    for (int64_t m = 0; m < samples; m++)
        basis[m] = (odd ? inputs[m] : 1) / length;

    double matrix[GRN_MAX_EIGEN][GRN_MAX_EIGEN] = {{0}}, vectors[GRN_MAX_EIGEN][GRN_MAX_EIGEN],
           points[GRN_MAX_EIGEN];
    const int64_t found = tridiagonalise(inputs, samples, count, odd, basis, matrix);
    grn_eigen_symmetric(*matrix, found, points, *vectors);

    *nodes = (grn_nodes){0};
    GRN_ZERO(projection, count * samples);
    for (int64_t k = 0; k < found; k++) {
        const double input = odd ? sqrt(fmax(points[k], 0)) : points[k];
        const double overlap = vectors[0][k] * length, factor = odd ? input : 1;
        if (fabs(vectors[0][k]) < EXHAUSTED || factor < EXHAUSTED)
            continue;
        nodes->inputs[k] = (float)input;
        nodes->masses[k] = (float)(pow(overlap / factor, 2) / (double)samples);
        for (int64_t m = 0; m < samples; m++) {
            double ritz = 0;
            for (int64_t j = 0; j < found; j++)
                ritz += vectors[j][k] * basis[j * samples + m];
            projection[k * samples + m] = (float)(ritz * factor / overlap);
        }
    }
    return GRN_OK;
}

/* Weights that give a response's parts along a constant and along the input, both of mean square 1.
 */
static void line_weights(const grn_perceptron_shape *shape, const grn_nodes *nodes,
                         double line[2][GRN_MAX_NODES])
{
    double mean = 0, variance = 0;
    for (int64_t k = 0; k < shape->nodes; k++) {
        line[0][k] = shape->bias ? (double)nodes->masses[k] : 0;
        mean += line[0][k] * (double)nodes->inputs[k];
    }
    for (int64_t k = 0; k < shape->nodes; k++)
        variance += (double)nodes->masses[k] * pow((double)nodes->inputs[k] - mean, 2);
    for (int64_t k = 0; k < shape->nodes; k++)
        line[1][k] = (double)nodes->masses[k] * ((double)nodes->inputs[k] - mean) / sqrt(variance);
}

grn_response_summary grn_summarise_responses(const grn_kernels *kernels,
                                             const grn_perceptron_shape *shape,
                                             const grn_nodes *nodes, const float *responses,
                                             const float *shadows, int64_t samples, double energy)
{
    double line[2][GRN_MAX_NODES];
    line_weights(shape, nodes, line);
    grn_response_summary summary = {.noise = energy};
    for (int64_t k = 0; k < shape->nodes; k++) {
        const double mass = nodes->masses[k];
        summary.noise_along +=
            mass * kernels->dot_floats(shadows + k * samples, shadows + k * samples, samples) /
            (double)samples;
        for (int64_t j = 0; j < shape->nodes; j++) {
            const double product = kernels->dot_floats(
                responses + k * shape->stride, responses + j * shape->stride, shape->outputs);
            summary.explained += j == k ? mass * product : 0;
            summary.noise -= (line[0][k] * line[0][j] + line[1][k] * line[1][j]) * product;
            summary.noise_along -= mass * (double)nodes->masses[j] * product * product;
        }
    }
    summary.noise = fmax(summary.noise, 0);
    summary.noise_along =
        summary.explained > 0 ? fmax(summary.noise_along, 0) / summary.explained : 0;
    return summary;
}
