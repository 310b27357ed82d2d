#include "kernels/vector.h"

#define QUOTE(name) #name
#define EXPAND_QUOTE(name) QUOTE(name)

#define ENTRY(result, name, parameters) .name = GRN_KERNEL(name),

extern const grn_kernels GRN_KERNEL(kernels);

const grn_kernels GRN_KERNEL(kernels) = {
    .name = EXPAND_QUOTE(GRN_TARGET), .lasso_width = INT64_C(2) * DOUBLES, GRN_KERNELS(ENTRY)};
