#ifndef GRN_REGULONS_ACTIVITY_TROUGH_H
#define GRN_REGULONS_ACTIVITY_TROUGH_H

#include <stdint.h>

/* Fits two Gaussians to values that vary, and gives the lowest point of a kernel density between
 * their means. Both work on a histogram, so the time is that of a few passes over the values. */
double grn_find_trough(const double *values, int64_t count);

#endif
