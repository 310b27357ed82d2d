#include "kernels/vector.h"

#define QUOTE(name) #name
#define EXPAND_QUOTE(name) QUOTE(name)

extern const grn_kernels GRN_KERNEL(kernels);

const grn_kernels GRN_KERNEL(kernels) = {
    .name = EXPAND_QUOTE(GRN_TARGET),
    .lasso_width = INT64_C(2) * DOUBLES,
    .spline_add_entropy = GRN_KERNEL(spline_add_entropy),
    .gram = GRN_KERNEL(gram),
    .combine_rows = GRN_KERNEL(combine_rows),
    .sweep = GRN_KERNEL(sweep),
    .lasso_events = GRN_KERNEL(lasso_events),
    .multiply = GRN_KERNEL(multiply),
    .kinetic_advance = GRN_KERNEL(kinetic_advance),
    .perceptron_width = GRN_KERNEL(perceptron_width),
    .perceptron_advance = GRN_KERNEL(perceptron_advance),
};
