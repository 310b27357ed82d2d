/* Replaces the samples of one input by a few weighted nodes, on which a smooth function of that
 * input has nearly the same squared error, up to a constant. The nodes are the Gauss quadrature of
 * the input's distribution, and are exact for polynomials of degree below their number. */
#ifndef GRN_METHODS_REGNANN_CONDENSE_H
#define GRN_METHODS_REGNANN_CONDENSE_H

#include "core/pool.h"

/* An input with few distinct values leaves the last nodes with no mass. */
typedef struct grn_nodes {
    float inputs[GRN_MAX_NODES], masses[GRN_MAX_NODES];
} grn_nodes;

/* The inputs lie from -1 to 1, and are not all 0. A node's response is the dot product of the
 * samples' responses with its row of `projection`, which has `samples` columns.
 *
 * With `odd`, the function is known to be odd. Each node then stands for itself and its negative,
 * so half as many are exact to the same degree. */
GRN_MUST_CHECK grn_status grn_condense(grn_context *ctx, const double *inputs, int64_t samples,
                                       int64_t count, bool odd, grn_nodes *nodes,
                                       float *projection);

/* Mean squares over the samples. */
typedef struct grn_response_summary {
    double explained;   /* by the nodes, summed over the outputs */
    double noise;       /* left by a straight line, from which training starts; likewise summed */
    double noise_along; /* left by the nodes, in the direction of their responses */
} grn_response_summary;

/* `responses` are the nodes', and `shadows` their dot products with each sample's responses, whose
 * mean square is `energy`. */
grn_response_summary grn_summarise_responses(const grn_kernels *kernels,
                                             const grn_perceptron_shape *shape,
                                             const grn_nodes *nodes, const float *responses,
                                             const float *shadows, int64_t samples, double energy);

#endif
