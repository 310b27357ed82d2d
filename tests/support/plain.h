/* Plain, slow versions of the mathematics, written from the definitions. */
#ifndef GRN_TESTS_PLAIN_H
#define GRN_TESTS_PLAIN_H

#include <stdint.h>

/* B-spline mutual information, with GSL's basis functions. NULL weights are equal. */
double plain_information(const double *x, const double *y, const double *weights, int64_t rows,
                         int bins, int order);

#endif
